#pragma once

#include "ops/product.h"

namespace sonant {

// One row of each item, for the kernels of a loop over time.
template <class T>
struct Rows {
  T* data;
  Index stride;
  SONANT_SHARED T* operator[](Index item) const { return data + item * stride; }
};

// Of [batch, channels].
inline Rows<float> rows_of(const Tensor& x) { return {x.data(), x.columns()}; }

// Of [batch, frames, channels].
inline Rows<float> rows_of(const Tensor& x, Index frame) {
  return {x.data() + frame * x.columns(), x.size(1) * x.columns()};
}

template <class T>
Rows<T> rows_of(const Matrix& x) {
  return {x.data<T>(), x.stride};
}

}  // namespace sonant
