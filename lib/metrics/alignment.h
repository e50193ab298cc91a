#pragma once

#include <span>
#include <vector>

#include "core/types.h"

namespace sonant {

// The path of a sentence's attention: the token with the largest weight at each decoder step.
class Alignment {
 public:
  // `weights` is [steps, tokens], with a step and a token or more.
  Alignment(std::span<const float> weights, Index steps, Index tokens, Index frames_per_step);

  // The mean of each step's largest weight.
  double focus() const { return focus_; }

  // The frames of each token, which sum to `frames`: the last steps are cut short or the very last is drawn out.
  std::vector<Index> durations(Index frames) const;

  // The tokens in gaps of the path, at its start and end too. Spaces and short sounds are passed over in good speech,
  // so a gap counts only if it has more than three tokens, and more than a step has frames.
  Index skipped_tokens() const;

  // The tokens that the path goes back over, each counted once. A move back by one token is wavering, and is ignored.
  Index repeated_tokens() const;

 private:
  std::vector<Index> path_;
  Index tokens_, frames_per_step_;
  double focus_ = 0;
};

}  // namespace sonant
