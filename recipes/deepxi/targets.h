#pragma once

#include "deepxi/settings.h"
#include "ops/sequence.h"

// From speech and noise to what the network should give. Spectra are [batch, frames, bins, 2].
namespace sonant::deepxi {

// The sums of squares [batch] of signals [batch, samples].
Tensor energy_of(const Sequence& signals);

// Speech plus noise, both [batch, samples], with the noise scaled to `snr` [batch] dB over each row's whole length.
// An infinite SNR leaves the noise as it is.
Sequence mix(const Sequence& speech, const Sequence& noise, const Tensor& snr);

// The instantaneous a priori SNR [batch, frames, bins], in dB.
Tensor prior_snr(const Tensor& clean, const Tensor& noisy);

// Deep Xi's target: that SNR through each bin's normal distribution function.
Tensor map_snr(const Tensor& decibels, const Tensor& mean, const Tensor& deviation);

// The sum over utterances of log(error / clean energy), for the mask sigmoid(logits), on spectra whose magnitudes are
// compressed by a square root. The error is 0.7 of that in magnitude and 0.3 of the complex one.
//
// That logarithm alone rewards a mask of 1 at a high SNR, and of 0 at a low one, far more than denoising, and has no
// gradient once the sigmoid has saturated. So:
// - The error is increased by a floor, which is `error_floor` times the noisy energy.
// - An utterance whose clean energy is below that floor is weighted by their ratio.
// - Each utterance adds `cross_entropy_weight` times its mean cross-entropy with min(|clean| / |noisy|, 1).
Tensor mask_loss(const Sequence& logits, const Tensor& clean, const Tensor& noisy, const MaskLossSettings& settings);

}  // namespace sonant::deepxi
