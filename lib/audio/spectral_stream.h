#pragma once

#include <span>
#include <vector>

#include "ops/stft.h"

namespace sonant {

// A symmetric Hamming window, the next power of two as the transform's size, and enough zeros before and after the
// signal that its first and last samples lie under as many frames as any other. So synthesis undoes analysis exactly.
struct InvertibleStft {
  InvertibleStft(Index window_size, Index hop, Device device);

  static Index fft_size(Index window_size);
  static Index frames_for(Index samples, Index window_size, Index hop) {
    return divide_up(samples + window_size - hop, hop);
  }

  Index window_size() const { return analysis.window.count(); }
  Index frames_for(Index samples) const { return frames_for(samples, window_size(), analysis.hop); }
  double centre_of(Index frame) const;  // in samples

  Framing analysis, synthesis;
};

// The STFT of one channel, in pieces of any size.
class AnalysisStream {
 public:
  explicit AnalysisStream(const InvertibleStft& transform) : transform_(transform), pending_(transform.analysis.lead) {}

  // The frames [1, frames, bins, 2] that `piece` completes, or an absent tensor.
  Tensor push(std::span<const float> piece, bool last);

 private:
  const InvertibleStft& transform_;
  std::vector<float> pending_;  // from the start of the next frame
};

// The reverse. It has no delay, and ends with up to a hop more samples than went in.
class SynthesisStream {
 public:
  explicit SynthesisStream(const InvertibleStft& transform)
      : transform_(transform), lead_left_(transform.analysis.lead) {}

  // The samples that no later frame reaches.
  std::vector<float> push(const Tensor& spectra);

 private:
  const InvertibleStft& transform_;
  Index lead_left_;
  std::vector<float> tail_;
};

}  // namespace sonant
