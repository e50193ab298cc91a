#pragma once

#include "core/fast_math.h"
#include "core/lanes.h"
#include "ops/sequence.h"

namespace sonant::tacotron2 {

// A row is one step of one item.
struct DiagonalPenalty {
  Positions steps;
  const Index* token_counts;
  Index tokens;
  float width;

  // Calls use(count of real tokens, penalty of a token).
  template <class Use>
  SONANT_SHARED void run(Index row, Use use) const {
    const Index item = row / steps.frames;
    const float place =
        static_cast<float>(row % steps.frames) / fast::at_least(static_cast<float>(steps.lengths[item]), 1);
    const float per_token = 1 / fast::at_least(static_cast<float>(token_counts[item]), 1),
                sharpness = -0.5F / (width * width);
    use(steps.is_real(row) ? token_counts[item] : 0, [=](Index token) {
      const float offset = place - static_cast<float>(static_cast<int>(token)) * per_token;
      return 1 - fast::exp(sharpness * offset * offset);
    });
  }
};

struct GuidedLoss {
  DiagonalPenalty penalties;
  const float* alignment;
  float* losses;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    penalties.run(row, [&](Index count, auto penalty) {
      const float total =
          lanes.sum(count, [&](Index token) { return alignment[row * penalties.tokens + token] * penalty(token); });
      lanes.once([&] { losses[row] = total; });
    });
  }
};

struct GuidedLossBackward {
  DiagonalPenalty penalties;
  const float* dtotal;
  float* dalignment;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    penalties.run(row, [&](Index count, auto penalty) {
      lanes.each(count, [&](Index token) { dalignment[row * penalties.tokens + token] += *dtotal * penalty(token); });
    });
  }
};

}  // namespace sonant::tacotron2
