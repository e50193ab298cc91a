#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/types.h"

namespace sonant {

// How many samples `samples` become, rounded up.
Index resampled_length(Index samples, Index from_rate, Index to_rate);

// One channel, in pieces of any size, with no delay. Equal rates pass samples through untouched.
class Resampler {
 public:
  Resampler(Index from_rate, Index to_rate);
  Resampler(Resampler&&) noexcept;
  ~Resampler();

  // After the `last` piece, the outputs add up to exactly resampled_length of the inputs.
  std::vector<float> process(std::span<const float> piece, bool last);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

std::vector<float> resample(std::span<const float> samples, Index from_rate, Index to_rate);

}  // namespace sonant
