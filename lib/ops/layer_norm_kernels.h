#pragma once

#include "core/fast_math.h"
#include "core/lanes.h"
#include "core/tape.h"

namespace sonant {

struct Moments {
  float mean, inverse_deviation;
};

template <class Value>
SONANT_SHARED Moments moments_of(Lanes lanes, Index count, float epsilon, Value value) {
  const float share = 1 / static_cast<float>(count);
  const float mean = lanes.sum(count, value) * share;
  const float variance = lanes.sum(count, [&](Index i) { return (value(i) - mean) * (value(i) - mean); }) * share;
  return {mean, 1 / std::sqrt(variance + epsilon)};
}

// Calls put(i, the gradient of input i), from the normalised row and its gradient.
template <class Normalized, class Slope, class PutGradient>
SONANT_SHARED void normalize_backward(Lanes lanes, Index count, float inverse_deviation, Normalized y, Slope dy,
                                      PutGradient put) {
  const float share = 1 / static_cast<float>(count);
  const float mean = lanes.sum(count, dy) * share;
  const float projection = lanes.sum(count, [&](Index i) { return dy(i) * y(i); }) * share;
  lanes.each(count, [&](Index i) { put(i, (dy(i) - mean - y(i) * projection) * inverse_deviation); });
}

// `floor` is zero to rectify first, and minus infinity not to.
struct NormalizeRows {
  const float* x;
  Index channels;
  float floor, epsilon;
  float* y;
  Moments* moments;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const auto value = [&](Index i) { return fast::at_least(x[row * channels + i], floor); };
    const Moments found = moments_of(lanes, channels, epsilon, value);
    lanes.each(channels, [&](Index i) { y[row * channels + i] = (value(i) - found.mean) * found.inverse_deviation; });
    lanes.once([&] { moments[row] = found; });
  }
};

struct NormalizeRowsBackward {
  const float *x, *dy;
  const Moments* moments;
  Index channels;
  float floor;
  Sink dx;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index first = row * channels;
    const Moments found = moments[row];
    normalize_backward(
        lanes, channels, found.inverse_deviation,
        [&](Index i) { return (fast::at_least(x[first + i], floor) - found.mean) * found.inverse_deviation; },
        [&](Index i) { return dy[first + i]; },
        [&](Index i, float slope) { dx.put(first + i, x[first + i] <= floor ? 0 : slope); });
  }
};

struct ScaleChannels {
  const float *x, *scale, *shift;
  Index channels;
  Sink y;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const auto scaled = [&](Index i) { return x[row * channels + i] * scale[i]; };
    if (shift == nullptr) return lanes.each(channels, [&](Index i) { y.put(row * channels + i, scaled(i)); });
    lanes.each(channels, [&](Index i) { y.put(row * channels + i, scaled(i) + shift[i]); });
  }
};

struct CellProduct {
  const float *a, *b;
  Index stride;
  SONANT_SHARED float operator()(Index row, Index column) const {
    return a[row * stride + column] * b[row * stride + column];
  }
};

}  // namespace sonant
