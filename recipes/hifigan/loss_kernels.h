#pragma once

#include "core/tape.h"
#include "ops/loss_kernels.h"

// A distance gives its value at cell `i` of x, and its slope there.
namespace sonant::hifigan {

// The first `real_cells` should score 1, and the others 0.
struct ScoreDistance {
  Index real_cells;

  SONANT_SHARED float value(float x, Index i) const { return SquaredError::value(x, i < real_cells ? 1 : 0); }
  SONANT_SHARED float slope(float x, Index i) const { return SquaredError::slope(x, i < real_cells ? 1 : 0); }
};

// After a leaky ReLU.
struct FeatureDistance {
  const float* target;
  float leak;

  SONANT_SHARED float gain(float x) const { return x > 0 ? 1 : leak; }
  SONANT_SHARED float value(float x, Index i) const {
    return AbsoluteError::value(gain(x) * x, gain(target[i]) * target[i]);
  }
  SONANT_SHARED float slope(float x, Index i) const { return gain(x) * AbsoluteError::slope(x, target[i]); }
};

// Between the square roots of magnitudes above zero, which favour the harmonics more than the mel's logarithms do.
struct SpectralDistance {
  const float* target;

  SONANT_SHARED float value(float x, Index i) const { return AbsoluteError::value(std::sqrt(x), std::sqrt(target[i])); }
  SONANT_SHARED float slope(float x, Index i) const { return AbsoluteError::slope(x, target[i]) / (2 * std::sqrt(x)); }
};

template <class Distance>
struct DistanceCell {
  Distance distance;
  const float* x;
  float scale;
  SONANT_SHARED float operator()(Index /*row*/, Index i) const { return scale * distance.value(x[i], i); }
};

template <class Distance>
struct DistanceBackward {
  Distance distance;
  const float *x, *dtotal;
  float scale;
  Sink dx;
  SONANT_SHARED void operator()(Index i) const { dx.put(i, *dtotal * scale * distance.slope(x[i], i)); }
};

}  // namespace sonant::hifigan
