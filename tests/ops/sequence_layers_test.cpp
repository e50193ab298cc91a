#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "ops/batch_norm.h"
#include "ops/dropout.h"
#include "ops/elementwise.h"
#include "ops/embedding.h"
#include "ops/losses.h"
#include "support/op_check.h"

namespace sonant::test {
namespace {

using Tensors = std::vector<Tensor>;
using testing::ElementsAre;
using testing::FloatNear;

SUITE_ON_EACH_DEVICE(SequenceLayers);

TEST_P(SequenceLayers, BatchNormGradients) {
  check_op({{random_tensor({3, 70, 67}, 1), random_tensor({67}, 2), random_tensor({67}, 3),
             make_lengths({70, 0, 9}, 70, cpu), Tensor::zeros({67}, cpu)},
            [](const Tensors& in) {
              return Tensors{
                  mask_padding(batch_norm({in[0], in[3]}, {in[1], in[2], in[4].clone(), in[4].clone()}, true)).values};
            },
            3},
           GetParam());
}

TEST_P(SequenceLayers, BatchNormSeesRealFramesAlone) {
  const auto one = [](float value) { return Tensor::from(std::vector{value}, GetParam()); };
  const Sequence x{Tensor::from(std::vector<float>{1, 1e6, 5, -1e6}, {2, 2, 1}, GetParam()),
                   make_lengths({1, 1}, 2, GetParam())};
  const BatchNormTensors tensors{one(2), one(10), one(0), one(1)};
  EXPECT_THAT(mask_padding(batch_norm(x, tensors, true)).values.values(),
              ElementsAre(FloatNear(8, 1e-4F), 0, FloatNear(12, 1e-4F), 0));
  EXPECT_FLOAT_EQ(tensors.running_mean.values()[0], 0.3F);
  EXPECT_FLOAT_EQ(tensors.running_variance.values()[0], 0.9F + 0.8F);
  EXPECT_NEAR(batch_norm(x, tensors, false).values.values()[0], 10 + 2 * 0.7 / std::sqrt(1.7), 1e-4);
}

TEST_P(SequenceLayers, EmbeddingPassesOverPaddedIds) {
  const Tensor ids = Tensor::from(std::vector<Id>{2, 0, 2, 1, 9999, -5}, {2, 3}, cpu);
  const OpCase op{{random_tensor({4, 5}, 1), ids, make_lengths({3, 1}, 3, cpu)},
                  [](const Tensors& in) { return Tensors{embed({in[1], in[2]}, in[0]).values}; },
                  1};
  check_op(op, GetParam());
  EXPECT_EQ(run_op(op, GetParam())[0][3 * 5 + 4], op.inputs[0].data()[1 * 5 + 4]);
}

TEST_P(SequenceLayers, EmbeddingSumsFeaturesFromSmallAndLargeTables) {
  for (const Id symbols : {40, 1 << 19}) {
    std::vector<Id> ids(2 * 15 * 3);
    for (Id use = 0; use < std::ssize(ids); ++use) ids[use] = use % 7 == 1 ? no_symbol : use % 5 * (symbols / 5);
    const OpCase op{
        {random_tensor({symbols, 3}, 1), Tensor::from(ids, {2, 15, 3}, cpu), make_lengths({15, 4}, 15, cpu)},
        [](const Tensors& in) { return Tensors{embed({in[1], in[2]}, in[0]).values}; },
        1};
    if (symbols == 40 || !GetParam().is_cpu()) check_op(op, GetParam());
    EXPECT_EQ(run_op(op, GetParam())[0][0], op.inputs[0].data()[0] + op.inputs[0].data()[ids[2] * 3]);
  }
}

TEST_P(SequenceLayers, DropoutDependsOnPlaceAndFrameButNotOnPadding) {
  const auto masks = [](Shape shape, Index first_place, Index first_frame, const char* site = "a") {
    const Draws draws = Draws::for_step(Random(3), first_place, GetParam());
    return drop(Tensor::from(std::vector<float>(count_of(shape), 1), shape, GetParam()),
                draws.dropout(site, 0.2, Tensor::from(std::vector{first_frame}, GetParam())));
  };
  const Tensor whole = masks({4, 50, 300}, 0, 0);
  const std::vector<float> values = whole.values();
  EXPECT_NEAR(std::ranges::count(values, 0.0F), 12'000, 400);
  EXPECT_NEAR(std::ranges::count(values, 1.25F), 48'000, 400);
  EXPECT_EQ(masks({1, 5, 300}, 2, 7).values(), whole.part((2 * 50 + 7) * 300, {5 * 300}).values());
  EXPECT_NE(masks({4, 50, 300}, 0, 0, "b").values(), values);
  check_op({{random_tensor({2, 3, 21}, 1), Draws::for_step(Random(1), 0, cpu).values},
            [](const Tensors& in) { return Tensors{drop(in[0], Draws{in[1]}.dropout("a", 0.5))}; },
            1},
           GetParam());
}

TEST_P(SequenceLayers, ChannelsJoinAndPart) {
  const OpCase op{{random_tensor({2, 3, 5}, 1), random_tensor({2, 3, 18}, 2)},
                  [](const Tensors& in) {
                    const Tensor joined = join_channels(sonant::tanh(in[0]), in[1]);
                    return Tensors{take_channels(joined, 5, 18), take_channels(joined, 2, 7)};
                  },
                  2};
  check_op(op, GetParam());
  EXPECT_EQ(run_op(op, GetParam())[0], op.inputs[1].values());
}

TEST_P(SequenceLayers, RegressionAndWeightedLosses) {
  const auto losses = [](const Tensors& in) {
    const Sequence x{in[0], in[2]};
    return Tensors{absolute_error(x, in[1]), squared_error(x, in[1]), binary_cross_entropy(x, in[1], 5)};
  };
  check_op({{random_tensor({2, 3, 4}, 1, -3, 3), random_tensor({2, 3, 4}, 2, 0, 1), make_lengths({3, 1}, 3, cpu)},
            losses,
            1},
           GetParam());
  const auto known = run_op({{Tensor::from(std::vector<float>{0, -2, 7}, {1, 3, 1}, cpu),
                              Tensor::from(std::vector<float>{1, 0, 0}, {1, 3, 1}, cpu), make_lengths({2}, 3, cpu)},
                             losses},
                            GetParam());
  EXPECT_EQ(known[0][0], 3);
  EXPECT_EQ(known[1][0], 5);
  EXPECT_NEAR(known[2][0], 5 * std::log(2) + std::log1p(std::exp(-2)), 1e-5);
}

}  // namespace
}  // namespace sonant::test
