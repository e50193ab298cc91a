#include "ops/dropout.h"

#include "core/launch.h"
#include "ops/dropout_kernels.h"

namespace sonant {
namespace {

void apply_masks(const Tensor& x, const Dropout& dropout, Sink y) {
  launch(x.device(), x.rows(), x.columns(), Drop{x.data(), dropout, x.size(1), x.columns(), y});
}

}  // namespace

Draws Draws::for_step(Random random, Index first_place, Device device) {
  return {Tensor::from(std::vector<Index>{static_cast<Index>(random.fork("dropout").bits()), first_place, 1}, device)};
}

Draws Draws::shared(Random random, Device device) {
  return {Tensor::from(std::vector<Index>{static_cast<Index>(random.fork("dropout").bits()), 0, 0}, device)};
}

Dropout Draws::dropout(std::string_view site, double rate, const Tensor& first_frame) const {
  return {values.data<Index>(), static_cast<Index>(Random(0).fork(site).bits()), static_cast<float>(rate),
          first_frame.data<Index>()};
}

Tensor drop(const Tensor& x, const Dropout& dropout) {
  if (dropout.rate == 0) return x;
  expect_shapes(x.rank() == 3, "drop", "it takes x [batch, frames, channels]", {x});
  Tensor y = empty_like(x);
  apply_masks(x, dropout, {y.data()});
  if (tracked(x)) {
    record(y, [dropout, shape = x.shape(), dx = Gradient(x)](const Tensor& dy) {
      apply_masks(dy.reshaped(shape), dropout, dx.sink());
    });
  }
  return y;
}

}  // namespace sonant
