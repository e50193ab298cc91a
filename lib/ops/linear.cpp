#include "ops/linear.h"

#include "ops/fixed_weights.h"
#include "ops/product_kernels.h"
#include "ops/reduce.h"

namespace sonant {

Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias) {
  expect_shapes(weight.rank() == 2 && x.columns() == weight.columns() && (!bias || bias.count() == weight.rows()),
                "linear", "it takes x [..., in], weight [out, in] and bias [out]", {x, weight, bias});
  Shape shape = x.shape();
  shape.back() = weight.rows();
  Tensor y = Tensor::empty(shape, x.device());
  const Index width = y.columns();
  if (bias) launch(x.device(), y.rows(), width, CopyRows<float, float>{bias.data(), 0, width, y.data(), width});
  const Matrix input = operand(x), weights = tracked(x, weight, bias) ? operand(weight) : Matrix();
  multiply(input, weights.storage ? weights.transposed() : transposed_weights(weight),
           {y.data(), static_cast<bool>(bias)});

  if (tracked(x, weight, bias)) {
    record(y, [input, weights, dx = Gradient(x), dweight = Gradient(weight), dbias = Gradient(bias)](const Tensor& dy) {
      const Matrix output = operand(dy);
      sum_columns(dy, dbias.sink());
      multiply(output.transposed(), input, dweight.sink());
      multiply(output, weights, dx.sink());
    });
  }
  return y;
}

}  // namespace sonant
