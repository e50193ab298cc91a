#include "ops/losses.h"

#include "ops/loss_kernels.h"
#include "ops/reduce.h"

namespace sonant {
namespace {

template <class Loss>
Tensor summed(const char* op, Loss loss, const Sequence& x, const Tensor& target) {
  expect_shapes(x.values.rank() == 3 && x.values.shape() == target.shape(), op,
                "it takes a prediction and a target, both [batch, frames, channels]", {x.values, target});
  const Index rows = target.rows(), channels = target.columns();
  const Tensor losses = Tensor::empty({rows}, x.device());
  launch(x.device(), rows, channels,
         FrameLosses<Loss>{loss, x.values.data(), target.data(), x.positions(), channels, losses.data()});
  Tensor total = sum_all(losses);
  if (tracked(x.values)) {
    record(total, [=](const Tensor& dtotal) {
      launch(x.device(), rows, channels,
             FrameLossesBackward<Loss>{loss, x.values.data(), target.data(), dtotal.data(), x.positions(), channels,
                                       Gradient(x.values).sink()});
    });
  }
  return total;
}

}  // namespace

Tensor binary_cross_entropy(const Sequence& logits, const Tensor& target, float positive_weight) {
  return summed("binary_cross_entropy", CrossEntropy{positive_weight}, logits, target);
}

Tensor absolute_error(const Sequence& x, const Tensor& target) {
  return summed("absolute_error", AbsoluteError{}, x, target);
}
Tensor squared_error(const Sequence& x, const Tensor& target) {
  return summed("squared_error", SquaredError{}, x, target);
}

}  // namespace sonant
