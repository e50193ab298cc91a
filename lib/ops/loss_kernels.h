#pragma once

#include "core/fast_math.h"
#include "core/lanes.h"
#include "core/tape.h"
#include "ops/sequence.h"

namespace sonant {

// A cell's loss gives its value, and its slope in the prediction.
struct CrossEntropy {
  float positive_weight;

  SONANT_SHARED float weight(float target) const { return 1 + (positive_weight - 1) * target; }
  SONANT_SHARED float value(float logit, float target) const {
    return weight(target) * fast::softplus(logit) - positive_weight * target * logit;
  }
  SONANT_SHARED float slope(float logit, float target) const {
    return weight(target) * fast::sigmoid(logit) - positive_weight * target;
  }
};

struct AbsoluteError {
  SONANT_SHARED static float value(float x, float target) { return std::fabs(x - target); }
  SONANT_SHARED static float slope(float x, float target) { return x > target ? 1.0F : x < target ? -1.0F : 0.0F; }
};

struct SquaredError {
  SONANT_SHARED static float value(float x, float target) { return (x - target) * (x - target); }
  SONANT_SHARED static float slope(float x, float target) { return 2 * (x - target); }
};

template <class Loss>
struct FrameLosses {
  Loss loss;
  const float *x, *target;
  Positions positions;
  Index channels;
  float* losses;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index first = row * channels;
    const float total = lanes.sum(positions.is_real(row) ? channels : 0,
                                  [&](Index i) { return loss.value(x[first + i], target[first + i]); });
    lanes.once([&] { losses[row] = total; });
  }
};

template <class Loss>
struct FrameLossesBackward {
  Loss loss;
  const float *x, *target, *dtotal;
  Positions positions;
  Index channels;
  Sink dx;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index first = row * channels;
    const float scale = *dtotal;
    if (!positions.is_real(row)) return lanes.each(channels, [&](Index i) { dx.put(first + i, 0); });
    lanes.each(channels, [&](Index i) { dx.put(first + i, scale * loss.slope(x[first + i], target[first + i])); });
  }
};

}  // namespace sonant
