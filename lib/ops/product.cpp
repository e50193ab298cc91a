#include "ops/product.h"

#include <fmt/core.h>

#include "core/launch.h"
#include "ops/cpu_tiles.h"
#include "ops/product_kernels.h"
#include "ops/reduce.h"

namespace sonant {
namespace {

ProductCall::Side side_of(const Matrix& matrix) {
  const char* address = static_cast<const char*>(matrix.storage.address());
  return {address + matrix.offset * size_of(matrix.storage.type()), matrix.stride, matrix.is_transposed};
}

// The rehearsal device multiplies bf16 as a GPU does, accumulating in fp32.
Matrix widened(const Matrix& matrix) {
  if (matrix.is_transposed) return widened(matrix.transposed()).transposed();
  const Matrix wide{Tensor::empty({matrix.rows, matrix.columns}, matrix.storage.device()), 0, matrix.rows,
                    matrix.columns, matrix.columns};
  launch(wide.storage.device(), wide.rows, wide.columns,
         CopyRows<Bf16, float>{matrix.data<Bf16>(), matrix.stride, wide.columns, wide.data<float>(), wide.stride});
  return wide;
}

}  // namespace

Matrix empty_operand(Index rows, Index columns, Device device) {
  const bool is_bf16 = device.precision == Precision::bf16;
  const Index stride = is_bf16 ? round_up(columns, 8) : columns;
  return {Tensor::empty({rows, stride}, device, is_bf16 ? ElementType::bf16 : ElementType::f32), 0, rows, columns,
          stride};
}

Matrix operand(const Tensor& x) {
  const Index rows = x.rows(), columns = x.columns();
  if (x.device().precision == Precision::fp32) return {x.detached(), 0, rows, columns, columns};
  Matrix rounded = empty_operand(rows, columns, x.device());
  launch(x.device(), rows, columns,
         CopyRows<float, Bf16>{x.data(), columns, columns, rounded.data<Bf16>(), rounded.stride});
  return rounded;
}

Matrix packed(const Matrix& b) {
  const Device device = b.storage.device();
  if (b.is_packed || device.is_cuda() || b.storage.type() == ElementType::bf16) return b;
  const Tensor panels = Tensor::empty({divide_up(b.columns, panel_width), b.rows, panel_width}, device);
  submit_on_host(device, [from = side_of(b), depth = b.rows, columns = b.columns, to = panels.data()] {
    pack_panels(from, depth, columns, to);
  });
  return {panels, 0, b.rows, b.columns, panel_width, false, true};
}

void multiply(const Matrix& a, const Matrix& b, Sink c, Index c_stride) {
  if (a.columns != b.rows) {
    throw Error(fmt::format("multiply: the inner sizes must agree, but the shapes are [{}, {}] and [{}, {}]", a.rows,
                            a.columns, b.rows, b.columns));
  }
  if (c.data == nullptr || a.rows == 0 || b.columns == 0) return;
  const Device device = a.storage.device();
  if (c_stride == 0) c_stride = b.columns;
  if (a.columns == 0) {  // libraries disagree on an empty sum
    const Tensor zeros = Tensor::zeros({b.columns}, device);
    if (!c.adds)
      launch(device, a.rows, b.columns, CopyRows<float, float>{zeros.data(), 0, b.columns, c.data, c_stride});
    return;
  }
  const bool is_bf16 = a.storage.type() == ElementType::bf16;
  const ProductCall call{side_of(a), side_of(b), is_bf16, a.rows, b.columns, a.columns, c, c_stride};
  if constexpr (gpu::is_built) {
    if (device.is_cuda()) return gpu::product(call);
  }
  if (is_bf16) return multiply(widened(a), widened(b), c, c_stride);
  submit_on_host(device, [call, product = b.is_packed ? packed_product : cpu_product] { product(call); });
}

void multiply_each(Index count, const Matrices& a, const Matrices& b, Sink c, Index c_stride, Index c_step) {
  if (c.data == nullptr) return;
  Matrix left = a.first, right = b.first;
  if constexpr (gpu::is_built) {
    if (left.storage.device().is_cuda()) {
      return gpu::product({side_of(left), side_of(right), left.storage.type() == ElementType::bf16, left.rows,
                           right.columns, left.columns, c, c_stride, count, a.step, b.step, c_step});
    }
  }
  for (Index which = 0; which < count; ++which, left.offset += a.step, right.offset += b.step)
    multiply(left, right, c + which * c_step, c_stride);
}

void multiply_blocks(Index count, const Matrix& a, const Matrix& b, Sink c) {
  const auto blocks_of = [&](Matrix side) {
    Index& stored_rows = side.is_transposed ? side.columns : side.rows;
    stored_rows /= count;
    return Matrices{side, stored_rows * side.stride};
  };
  const Matrices left = blocks_of(a), right = blocks_of(b);
  multiply_each(count, left, right, c, right.first.columns, left.first.rows * right.first.columns);
}

void sum_columns(const Matrix& x, Sink sums) {
  const Device device = x.storage.device();
  if (x.storage.type() == ElementType::bf16)
    return sum_columns(device, x.rows, x.columns, Bf16Cell{x.data<Bf16>(), x.stride}, sums);
  sum_columns(device, x.rows, x.columns, Cell{x.data<float>(), x.stride}, sums);
}

}  // namespace sonant
