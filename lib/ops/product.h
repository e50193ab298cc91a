#pragma once

#include "core/tape.h"

// Matrix products for the insides of ops; they record no gradient.
namespace sonant {

// One side of a product, in the device's precision.
struct Matrix {
  Tensor storage;
  Index offset = 0;  // in elements
  Index rows = 0, columns = 0, stride = 0;
  bool is_transposed = false;  // if so, `storage` holds columns x rows
  bool is_packed = false;      // see `packed`

  Matrix transposed() const { return {storage, offset, columns, rows, stride, !is_transposed}; }

  // Of a matrix that is not transposed or packed.
  Matrix row_block(Index first, Index count) const {
    return {storage, offset + first * stride, count, columns, stride};
  }
  Matrix column_block(Index first, Index count) const { return {storage, offset + first, rows, count, stride}; }

  // Of one whose rows are [batch, frames]: one frame of each item.
  Matrix frame(Index which, Index frames) const {
    return {storage, offset + which * stride, rows / frames, columns, frames * stride};
  }

  template <class T>
  T* data() const {
    return storage.data<T>() + offset;
  }
};

// For a kernel to fill. In bf16 its rows are padded to what tensor cores need.
Matrix empty_operand(Index rows, Index columns, Device device);

// `x` as rows() x columns(): itself in fp32, a rounded copy in bf16.
Matrix operand(const Tensor& x);

// `b` for the right side of many products, such as those of a loop over time. The CPU lays it out in panels, once,
// which makes products of a few rows several times faster; each row of their result is then the same whatever the other
// rows.
Matrix packed(const Matrix& b);

// Calls `[&]<class T>()` with float or Bf16, whichever `tensor` holds.
template <class Work>
void with_element_type(const Tensor& tensor, const Work& work) {
  if (tensor.type() == ElementType::bf16) return work.template operator()<Bf16>();
  work.template operator()<float>();
}

// The same for the type of a device's operands.
template <class Work>
void with_operand_type(Device device, const Work& work) {
  if (device.precision == Precision::bf16) return work.template operator()<Bf16>();
  work.template operator()<float>();
}

// Puts a b into `c`, if that has an address. Its rows lie `c_stride` apart, by default b.columns.
void multiply(const Matrix& a, const Matrix& b, Sink c, Index c_stride = 0);

// Matrices of one shape, `step` elements apart.
struct Matrices {
  Matrix first;
  Index step = 0;

  Matrices transposed() const { return {first.transposed(), step}; }
};

// `count` products at once, whose results lie `c_step` elements apart.
void multiply_each(Index count, const Matrices& a, const Matrices& b, Sink c, Index c_stride, Index c_step);

// The same for `count` equal blocks of the stored rows of `a` and `b`, with each result after the one before.
void multiply_blocks(Index count, const Matrix& a, const Matrix& b, Sink c);

// Puts the sums over the rows of `x` into `sums`, if that has an address.
void sum_columns(const Matrix& x, Sink sums);

}  // namespace sonant
