#pragma once

#include "ops/stft.h"

namespace sonant::hifigan {

// An ending for the generator that costs far less than the strides it stands in for (Kaneko and others, 2022).
class InverseStft {
 public:
  explicit InverseStft(Index hop) : hop_(hop) {}

  Index hop() const { return hop_; }
  Index channels() const;
  // How many frames to either side a frame's samples depend on.
  static Index reach() { return overlap / 2; }

  // [batch, frames, channels], a log magnitude for each bin and then a phase for each, gives [batch, frames * hop].
  Tensor operator()(const Tensor& x) const;

 private:
  static constexpr Index overlap = 4;

  Index hop_;
};

}  // namespace sonant::hifigan
