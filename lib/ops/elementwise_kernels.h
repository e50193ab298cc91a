#pragma once

#include "core/fast_math.h"
#include "core/lanes.h"
#include "core/tape.h"

namespace sonant {

template <class From>
struct Put {
  const From* x;
  Sink y;
  SONANT_SHARED void operator()(Index i) const { y.put(i, x[i]); }
};

// Some columns of one matrix into some of another.
struct PutColumns {
  const float* x;
  Index x_stride, columns;
  Sink y;
  Index y_stride;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    put_row(lanes, columns, y + row * y_stride, [&](Index i) { return x[row * x_stride + i]; });
  }
};

struct Add {
  const float *a, *b;
  float* y;
  SONANT_SHARED void operator()(Index i) const { y[i] = a[i] + b[i]; }
};

struct AddPositions {
  const float *x, *table;
  Index frames, channels;
  float* y;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const float* position = table + row % frames * channels;
    lanes.each(channels, [&](Index i) { y[row * channels + i] = x[row * channels + i] + position[i]; });
  }
};

// An activation gives its value, and its slope in terms of that value.
struct Relu {
  SONANT_SHARED static float value(float x) { return fast::relu(x); }
  SONANT_SHARED static float slope(float y) { return y > 0 ? 1.0F : 0.0F; }
};

struct Sigmoid {
  SONANT_SHARED static float value(float x) { return fast::sigmoid(x); }
  SONANT_SHARED static float slope(float y) { return y * (1 - y); }
};

struct Tanh {
  SONANT_SHARED static float value(float x) { return fast::tanh(x); }
  SONANT_SHARED static float slope(float y) { return 1 - y * y; }
};

template <class Activation>
struct Activate {
  const float* x;
  float* y;
  SONANT_SHARED void operator()(Index i) const { y[i] = Activation::value(x[i]); }
};

template <class Activation>
struct ActivateBackward {
  const float *y, *dy;
  Sink dx;
  SONANT_SHARED void operator()(Index i) const { dx.put(i, dy[i] * Activation::slope(y[i])); }
};

}  // namespace sonant
