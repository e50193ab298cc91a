#include "ops/fused_check.h"

#include "ops/elementwise.h"
#include "support/op_check.h"

namespace sonant::test {
namespace {

using Tensors = std::vector<Tensor>;

SUITE_ON_EACH_DEVICE(FusedCheck);

TEST_P(FusedCheck, RejectsAWrongOutputOrGradient) {
  const Tensors inputs{random_tensor({4, 8}, 1).to(GetParam()), random_tensor({4, 8}, 2).to(GetParam())};
  const TensorOp general = [](const Tensors& in) { return add(in[0], in[1]); };
  const TensorOp equivalent = [](const Tensors& in) { return add(in[1], in[0]); };
  const TensorOp wrong_output = [](const Tensors& in) { return add(add(in[0], in[1]), in[1].detached()); };
  const TensorOp wrong_gradient = [](const Tensors& in) { return add(in[0], in[1].detached()); };
  EXPECT_TRUE(check_fused_op("sum", equivalent, general, inputs));
  EXPECT_FALSE(check_fused_op("sum", wrong_output, general, inputs));
  EXPECT_FALSE(check_fused_op("sum", wrong_gradient, general, inputs));
}

}  // namespace
}  // namespace sonant::test
