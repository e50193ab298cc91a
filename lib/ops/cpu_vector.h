#pragma once

#include <utility>

#include "core/types.h"

namespace sonant {

// The compiler's vector of `width` floats, for the kernels that plain loops cannot express. It needs no alignment.
template <int width>
struct VectorOf {
  // g++ drops these attributes from a dependent `using`.
  typedef float Type __attribute__((vector_size(width * sizeof(float)), aligned(alignof(float)), may_alias));
};
template <int width>
using Vector = typename VectorOf<width>::Type;

template <int width>
Vector<width> load(const float* from) {
  return *reinterpret_cast<const Vector<width>*>(from);
}

// By value: a deduced reference would claim the full alignment.
template <class V>
void store(float* to, V vector) {
  *reinterpret_cast<Vector<sizeof(V) / sizeof(float)>*>(to) = vector;
}

namespace detail {

template <int offset, class V, int... lane>
V interleave(V a, V b, std::integer_sequence<int, lane...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (offset + lane / 2 + lane % 2 * sizeof...(lane))...);
}

}  // namespace detail

// Writes the transpose of a width x width block.
template <int width>
void transpose_block(const float* from, Index from_stride, float* to, Index to_stride) {
  constexpr auto lanes = std::make_integer_sequence<int, width>();
  Vector<width> rows[width];
#pragma GCC unroll 16
  for (int row = 0; row < width; ++row) rows[row] = load<width>(from + row * from_stride);
#pragma GCC unroll 4
  for (int round = 0; round < __builtin_ctz(width); ++round) {
    Vector<width> mixed[width];
#pragma GCC unroll 8
    for (int row = 0; row < width / 2; ++row) {
      mixed[2 * row] = detail::interleave<0>(rows[row], rows[row + width / 2], lanes);
      mixed[2 * row + 1] = detail::interleave<width / 2>(rows[row], rows[row + width / 2], lanes);
    }
#pragma GCC unroll 16
    for (int row = 0; row < width; ++row) rows[row] = mixed[row];
  }
#pragma GCC unroll 16
  for (int row = 0; row < width; ++row) store(to + row * to_stride, rows[row]);
}

// to[column, row] = from[row, column]
template <int width>
void transpose(const float* from, Index from_stride, Index rows, Index columns, float* to, Index to_stride) {
  const Index whole_rows = rows / width * width;
  const Index whole_columns = columns / width * width;
  for (Index row = 0; row < whole_rows; row += width) {
    for (Index column = 0; column < whole_columns; column += width) {
      transpose_block<width>(from + row * from_stride + column, from_stride, to + column * to_stride + row, to_stride);
    }
  }
  for (Index row = 0; row < rows; ++row) {
    for (Index column = row < whole_rows ? whole_columns : 0; column < columns; ++column) {
      to[column * to_stride + row] = from[row * from_stride + column];
    }
  }
}

}  // namespace sonant
