#pragma once

#include "ops/sequence.h"

// Spectra are [batch, frames, bins, 2], real part first. All but `apply_gain` record a gradient.
namespace sonant {

// What a frame sees outside its row's length: zeros, or the row mirrored about its first and last sample.
enum class SignalEdges { zeros, reflected };

struct Framing {
  Tensor window;       // it starts where the frame does; the rest of the transform's input is zero
  Index fft_size = 0;  // a power of two
  Index hop = 0;
  Index lead = 0;  // frame t starts at sample t * hop - lead
  SignalEdges edges = SignalEdges::zeros;

  Index bins() const { return fft_size / 2 + 1; }
};

// `frames` frames of signals [batch, samples]. A frame that starts after its row has ended is zero.
Tensor stft(const Sequence& signals, const Framing& framing, Index frames);

// Transforms each frame back, applies the window, and adds the frames up. The result [batch, (frames - 1) * hop +
// window] starts where the first frame does.
Tensor overlap_add(const Tensor& spectra, const Framing& framing);

// sqrt(power + added_power), as [batch, frames, bins].
Tensor magnitude(const Tensor& spectra, float added_power = 0);

// Each bin times a real gain [batch, frames, bins].
Tensor apply_gain(const Tensor& spectra, const Tensor& gain);

}  // namespace sonant
