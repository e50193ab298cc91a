#pragma once

#include "core/lanes.h"
#include "core/tape.h"

namespace sonant {

// The rows of x, from one stride and element type to another. A stride of zero repeats one row.
template <class From, class To>
struct CopyRows {
  const From* x;
  Index x_stride, columns;
  To* y;
  Index y_stride;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    lanes.map(
        columns, [&](Index i) -> float { return x[row * x_stride + i]; },
        [&](Index i, float value) { y[row * y_stride + i] = value; });
  }
};

// A row-major product in the terms of BLAS: c = a b, or c += a b.
struct ProductCall {
  struct Side {
    const void* data;
    Index stride;
    bool is_transposed;
  };
  Side a, b;
  bool is_bf16;
  Index rows, columns, depth;
  Sink c;
  Index c_stride;
  Index count = 1, a_step = 0, b_step = 0, c_step = 0;  // for a GPU: several products, this many elements apart
};

void cpu_product(const ProductCall& call);  // fp32 only

namespace gpu {
void product(const ProductCall& call);
}

}  // namespace sonant
