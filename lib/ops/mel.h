#pragma once

#include <vector>

#include "ops/stft.h"

// Always in fp32. Only the first two ops record a gradient.
namespace sonant {

// Bands that each weigh a short run of bins.
struct Filterbank {
  // From non-negative weights [bands, bins].
  Filterbank(const std::vector<float>& dense_weights, Index bins, Device device);

  Index bands() const { return weights.size(0); }

  Tensor weights;           // [bands, bins]
  Tensor runs;              // [bands, 2]: a band is zero outside these bins
  Tensor inverse_coverage;  // [bins]: one over the sum of a bin's weights, or zero if it has none
};

// A signal has samples / hop + extra frames, and at least one unless it is empty.
struct FrameCount {
  Index hop, extra;

  SONANT_SHARED Index operator()(Index samples) const {
    const Index frames = samples / hop + extra;
    return samples == 0 ? 0 : frames == 0 ? 1 : frames;
  }
};

// mel = log_scale * ln(max(floor, filterbank * sqrt(power + added_power)))
struct MelTransform {
  Framing framing;
  FrameCount frames_for;
  Filterbank filterbank;
  float added_power, floor, log_scale;
};

// Signals [batch, samples] give [batch, frames, bands], with each row's own count of frames.
Sequence mel_spectrogram(const Sequence& signals, const MelTransform& transform);

// `count` of those frames from `first`.
Tensor mel_frames(const Sequence& signals, const MelTransform& transform, Index first, Index count);

// Scales the bins of `spectra` so that their bands approach `target` [batch, frames, bands], which is not logarithmic.
// Phases stay, and so does the detail within a band. Repeated, this is Richardson and Lucy's non-negative inversion.
Tensor match_bands(const Tensor& spectra, const Tensor& target, const Filterbank& filterbank);

// The end of an iteration of fast Griffin-Lim. Sets `estimate` to overlap_add's `sums` times `inverse_envelope`, and
// returns it carried on by `momentum` times its change.
Tensor advance_estimate(const Tensor& estimate, const Tensor& sums, const Tensor& inverse_envelope, float momentum);

}  // namespace sonant
