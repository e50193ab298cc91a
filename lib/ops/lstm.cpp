#include "ops/lstm.h"

#include "ops/lstm_pass.h"

namespace sonant {

Sequence lstm(const Sequence& x, const LstmWeights& weights, const LstmOptions& options, LstmState* state) {
  expect_shapes(weights.recurrent.columns() == weights.units(), "lstm",
                "the recurrent weights must be [4 * units, units]", {weights.recurrent, weights.bias});
  LstmPass pass(x, weights, options, state);
  Tensor y = Tensor::empty({x.batch(), x.frames(), weights.units()}, x.device());
  for (Index step = 0; step < pass.frames(); ++step) pass.forward(step, y);
  pass.end_forward();

  if (tracked(x.values, weights.input, weights.recurrent, weights.bias)) {
    record(y, [pass](const Tensor& dy) mutable {
      pass.begin_backward();
      for (Index step = pass.frames() - 1; step >= 0; --step) pass.backward(step, dy);
      pass.end_backward();
    });
  }
  return x.with(y);
}

}  // namespace sonant
