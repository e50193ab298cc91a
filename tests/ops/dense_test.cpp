#include <gmock/gmock.h>

#include <cmath>

#include "core/error.h"
#include "ops/elementwise.h"
#include "ops/layer_norm.h"
#include "ops/linear.h"
#include "ops/losses.h"
#include "ops/reduce.h"
#include "support/op_check.h"

namespace sonant::test {
namespace {

using Tensors = std::vector<Tensor>;
using testing::FloatNear;
using testing::Pointwise;

SUITE_ON_EACH_DEVICE(Dense);

TEST_P(Dense, LinearGivesKnownValues) {
  const auto on_device = [](const std::vector<float>& values, Shape shape) {
    return Tensor::from(values, std::move(shape), GetParam());
  };
  const Tensor y =
      linear(on_device({1, 2, 3, 4, 5, 6}, {2, 3}), on_device({1, 0, -1, 2, 1, 0}, {2, 3}), on_device({10, 20}, {2}));
  EXPECT_THAT(y.values(), testing::ElementsAre(8, 24, 8, 33));
}

TEST_P(Dense, LinearAtOddSizes) {
  for (const Index rows : {1, 300}) {
    check_op({{random_tensor({rows, 1, 19}, 1), random_tensor({70, 19}, 2), random_tensor({70}, 3)},
              [](const Tensors& in) { return Tensors{linear(in[0], in[1], in[2]), linear(in[0], in[1])}; },
              3},
             GetParam());
  }
}

TEST_P(Dense, ATensorUsedSeveralTimesGetsEveryGradient) {
  check_op({{random_tensor({3, 301}, 1), random_tensor({3, 301}, 2)},
            [](const Tensors& in) {
              const Tensor hidden = sigmoid(in[0]), sum = add(hidden, in[1]);
              return Tensors{add(add(sum, relu(hidden)), add(sum, relu(in[1])))};
            },
            2},
           GetParam());
}

TEST_P(Dense, LayerNormAndScale) {
  for (const Index channels : {5, 64, 83}) {
    check_op({{random_tensor({2, 7, channels}, 1), random_tensor({channels}, 2)},
              [](const Tensors& in) { return Tensors{scale_channels(layer_norm(in[0], 1e-6F), in[1])}; },
              2},
             GetParam());
  }
  const Tensor y = layer_norm(Tensor::from(std::vector<float>{1, 2, 3}, {1, 3}, GetParam()), 0);
  EXPECT_THAT(y.values(), Pointwise(FloatNear(1e-6F), {-std::sqrt(1.5F), 0.0F, std::sqrt(1.5F)}));
}

TEST_P(Dense, RectifiedLayerNorm) {
  check_op({{random_tensor({9, 37}, 1)},
            [](const Tensors& in) { return Tensors{rectified_layer_norm(in[0], 1e-6F)}; },
            1,
            [](const Tensors& in) { return Tensors{layer_norm(relu(in[0]), 1e-6F)}; }},
           GetParam());
}

TEST_P(Dense, CrossEntropySumsTheRealFramesAlone) {
  check_op({{random_tensor({3, 4, 5}, 1, -3, 3), random_tensor({3, 4, 5}, 2, 0, 1), make_lengths({4, 0, 2}, 4, cpu)},
            [](const Tensors& in) { return Tensors{binary_cross_entropy({in[0], in[2]}, in[1])}; },
            1},
           GetParam());
  const Tensor logits = Tensor::from(std::vector<float>{0, -200, NAN}, {1, 3, 1}, GetParam());
  const Tensor target = Tensor::from(std::vector<float>{0.3F, 1, NAN}, {1, 3, 1}, GetParam());
  EXPECT_NEAR(binary_cross_entropy({logits, make_lengths({2}, 3, GetParam())}, target).values()[0], 200 + std::log(2.0),
              1e-4);
}

TEST_P(Dense, SumsSpanSeveralChunks) {
  constexpr Index rows = 17'000, columns = 67;
  const Tensor ones = Tensor::from(std::vector<float>(rows * columns, 1), {rows, columns}, GetParam());
  const Tensor sums = Tensor::from(std::vector<float>(columns, 5), GetParam());
  sum_columns(ones, {sums.data(), true});
  EXPECT_THAT(sums.values(), testing::Each(rows + 5));
  EXPECT_THAT(sum_all(ones).values(), testing::ElementsAre(rows * columns));
  const Tensor lengths = make_lengths({0, 2049, rows}, rows, GetParam());
  EXPECT_THAT(sum_rows(GetParam(), 3, rows, SquaredCell{ones.data(), rows}, lengths).values(),
              testing::ElementsAre(0, 2049, rows));
}

TEST(Linear, AMismatchNamesTheOpAndTheShapes) {
  EXPECT_THAT([] { linear(Tensor::zeros({2, 3}, cpu), Tensor::zeros({4, 5}, cpu)); },
              testing::ThrowsMessage<Error>(
                  testing::AllOf(testing::StartsWith("linear: "), testing::HasSubstr("[2, 3] and [4, 5]"))));
}

}  // namespace
}  // namespace sonant::test
