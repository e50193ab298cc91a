#include "transducer/joint_loss.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <cmath>

#include "core/error.h"
#include "core/random.h"
#include "core/tape.h"
#include "ops/labels.h"
#include "support/files.h"
#include "support/op_check.h"

namespace sonant::transducer {
namespace {

using Json = nlohmann::json;
using Tensors = std::vector<Tensor>;
using test::random_tensor;
using testing::HasSubstr;
using testing::ThrowsMessage;

SUITE_ON_EACH_DEVICE(JointLoss);

struct Sizes {
  std::vector<Index> frames, labels;
  Index padded_frames, padded_labels, channels = 5, symbols = 4;
};

// Encoded, predicted, weight, bias, the frames' lengths, the labels and their lengths.
test::OpCase case_of(const Tensors& floats, const std::vector<Index>& frames, const Sequence& labels, Id blank) {
  return {.inputs = {floats[0], floats[1], floats[2], floats[3], make_lengths(frames, floats[0].size(1), cpu),
                     labels.values, labels.lengths},
          .op =
              [blank](const Tensors& in) {
                return Tensors{joint_loss({in[0], in[4]}, in[1], {in[5], in[6]}, {in[2], in[3]}, blank)};
              },
          .differentiable = 4,
          .step = 3e-2F};
}

test::OpCase random_case(const Sizes& sizes, float largest_weight = 1) {
  const Index batch = std::ssize(sizes.frames);
  std::vector<std::vector<Id>> texts;
  for (Random random(1); const Index length : sizes.labels) {
    for (Id& label : texts.emplace_back(length)) label = static_cast<Id>(1 + random.below(sizes.symbols - 1));
  }
  return case_of({random_tensor({batch, sizes.padded_frames, sizes.channels}, 1),
                  random_tensor({batch, sizes.padded_labels + 1, sizes.channels}, 2),
                  random_tensor({sizes.symbols, sizes.channels}, 3, -largest_weight, largest_weight),
                  random_tensor({sizes.symbols}, 4)},
                 sizes.frames, make_labels(texts, sizes.padded_labels, sizes.symbols, 0, cpu), 0);
}

// The definition, cell by cell and in double precision, of one item's real frames and labels.
double plain_loss(const Tensors& in, Index item) {
  const Index frames = in[4].data<Index>()[item], labels = in[6].data<Index>()[item], channels = in[0].columns();
  std::vector<double> likelihoods((frames + 1) * (labels + 2));
  likelihoods[0] = 1;
  for (Index frame = 0; frame < frames; ++frame) {
    for (Index place = 0; place <= labels; ++place) {
      const float* encoded = in[0].data() + (item * in[0].size(1) + frame) * channels;
      const float* predicted = in[1].data() + (item * in[1].size(1) + place) * channels;
      std::vector<double> odds(in[3].data(), in[3].data() + in[3].count());
      double norm = 0;
      for (const float* weight = in[2].data(); double& value : odds) {
        for (Index i = 0; i < channels; ++i)
          value += *weight++ * std::tanh(static_cast<double>(encoded[i]) + predicted[i]);
        norm += value = std::exp(value);
      }
      double* here = &likelihoods[frame * (labels + 2) + place];
      here[labels + 2] += *here * odds[0] / norm;
      if (place < labels) here[1] += *here * odds[in[5].data<Id>()[item * in[5].columns() + place]] / norm;
    }
  }
  return -std::log(likelihoods[frames * (labels + 2) + labels]);
}

double tolerance_on(Device device) { return device.precision == Precision::bf16 ? 2e-2 : 1e-5; }

TEST_P(JointLoss, IsExactAtEverySize) {
  for (const Sizes& sizes : std::vector<Sizes>{{{1}, {0}, 1, 0, 1, 2},
                                               {{1}, {2}, 1, 2},
                                               {{7}, {0}, 7, 0},
                                               {{1, 1, 1}, {1, 0, 1}, 1, 1},
                                               {{3, 2, 4, 0, 1}, {2, 3, 0, 0, 1}, 4, 3},
                                               {{11, 6}, {3, 5}, 12, 62},
                                               {{19, 9}, {4, 20}, 19, 20, 70, 37}}) {
    SCOPED_TRACE(shape_text({std::ssize(sizes.frames), sizes.padded_frames, sizes.padded_labels}));
    const test::OpCase op_case = random_case(sizes, 0.5F);
    double expected = 0;
    for (Index item = 0; item < std::ssize(sizes.frames); ++item) expected += plain_loss(op_case.inputs, item);
    EXPECT_NEAR(test::run_op(op_case, GetParam())[0][0] / expected, 1, tolerance_on(GetParam()));
    test::check_op(op_case, GetParam());
  }
}

// The CPU passes over the cells that no path reaches, and here they are most; the other devices pass over none.
// It runs in fp32 only, because bf16 rounding would move the band.
SUITE_ON_FP32_DEVICES(JointLossInFp32);

TEST_P(JointLossInFp32, HasTheSameGradientWhenPathsKeepToABand) {
  const test::OpCase op_case = random_case({{60, 41}, {30, 35}, 60, 35, 8, 6}, 6);
  const auto found = test::run_op(op_case, GetParam()), expected = test::run_op(op_case, {DeviceKind::rehearsal});
  for (std::size_t result = 0; result < found.size(); ++result)
    EXPECT_LT(test::relative_error(found[result], expected[result]), GetParam().is_cuda() ? 1e-4 : 2e-6) << result;
}

TEST_P(JointLoss, GivesPaddingNoGradient) {
  const auto results = test::run_op(random_case({{2, 3}, {3, 5}, 4, 62, 1}), GetParam());
  for (Index frame = 0; frame < 8; ++frame) EXPECT_EQ(results[1][frame] != 0, frame % 4 < 2 + frame / 4) << frame;
  for (Index place = 0; place < 126; ++place)
    EXPECT_EQ(results[2][place] != 0, place % 63 <= 3 + place / 63 * 2) << place;
}

double loss_of_equal_logits(Index batch, Index frames, Index labels, Index symbols, Device device) {
  const auto zeros = [&](Shape shape) { return Tensor::zeros(std::move(shape), device); };
  return joint_loss(whole_sequence(zeros({batch, frames, 1})), zeros({batch, labels + 1, 1}),
                    make_labels(std::vector(batch, std::vector<Id>(labels, 1)), labels, symbols, 0, device),
                    {zeros({symbols, 1}), zeros({symbols})}, 0)
             .values()[0] /
         static_cast<double>(batch);
}

double closed_form(double frames, double labels, double symbols) {
  return (frames + labels) * std::log(symbols) - std::lgamma(frames + labels) + std::lgamma(labels + 1) +
         std::lgamma(frames);
}

TEST_P(JointLoss, HasTheClosedFormForEqualLogits) {
  for (const auto& [frames, labels, symbols] : {std::tuple(1, 2, 3), {10, 0, 2}, {3, 500, 7}, {900, 40, 29}})
    EXPECT_NEAR(loss_of_equal_logits(2, frames, labels, symbols, GetParam()) / closed_form(frames, labels, symbols), 1,
                1e-6);
}

TEST(JointLossOnItsOwn, TakesMoreLogitsThan32BitsCanCount) {
  const Device last = test::all_devices().back();
  static_assert(Index{33} * 256 * 64 * 4096 > Index{1} << 31);
  EXPECT_NEAR(loss_of_equal_logits(33, 256, 63, 4096, last.is_cuda() ? last : cpu), closed_form(256, 63, 4096), 5e-3);
}

TEST(JointLossOnItsOwn, NamesShapesThatDoNotFit) {
  test::OpCase op_case = random_case({{3, 3}, {2, 2}, 3, 2});
  for (const Shape& shape : {Shape{1, 3, 5}, {2, 2, 5}, {2, 3, 6}, {2, 15}}) {
    op_case.inputs[1] = random_tensor(shape, 1);
    EXPECT_THAT([&] { op_case.op(op_case.inputs); },
                ThrowsMessage<Error>(HasSubstr("[2, 3, 5] and " + shape_text(shape))));
  }
}

// A joint whose logits are the given ones, [batch, frames, places, symbols]. It has a channel for each cell, which is 1
// in that cell and -1 in the others.
test::OpCase case_with_logits(const Json& in) {
  const Shape shape = in["shape"];
  const std::vector<float> logits = in["logits"];
  const Index batch = shape[0], frames = shape[1], places = shape[2], symbols = shape[3],
              cells = batch * frames * places;
  std::vector<float> encoded(batch * frames * cells, -20), predicted(batch * places * cells, -40);
  std::vector<float> weight(symbols * cells), bias(symbols);
  for (Index cell = 0; cell < cells; ++cell) {
    encoded[cell / places * cells + cell] = 20;
    predicted[(cell / places / frames * places + cell % places) * cells + cell] = 0;
    for (Index symbol = 0; symbol < symbols; ++symbol)
      bias[symbol] += weight[symbol * cells + cell] = logits[cell * symbols + symbol] / 2;
  }
  return case_of(
      {Tensor::from(encoded, {batch, frames, cells}, cpu), Tensor::from(predicted, {batch, places, cells}, cpu),
       Tensor::from(weight, {symbols, cells}, cpu), Tensor::from(bias, cpu)},
      in["logit_lengths"], make_labels(in["targets"], places - 1, symbols, in["blank"], cpu), in["blank"]);
}

std::vector<float> expected_gradient(const Json& entry) {
  if (entry["expected"].contains("grad_wrt_logits")) return entry["expected"]["grad_wrt_logits"];
  std::vector<float> slopes = entry["expected"]["grad_wrt_log_probs"];
  const std::vector<float> logits = entry["inputs"]["logits"];
  const std::size_t symbols = entry["inputs"]["shape"][3];
  for (std::size_t first = 0; first < slopes.size(); first += symbols) {
    float norm = 0, sum = 0;
    for (std::size_t i = first; i < first + symbols; ++i) {
      norm += std::exp(logits[i]);
      sum += slopes[i];
    }
    for (std::size_t i = first; i < first + symbols; ++i) slopes[i] -= sum * std::exp(logits[i]) / norm;
  }
  return slopes;
}

TEST_P(JointLoss, MatchesTheReference) {
  SKIP_WITHOUT_TEST_DATA();
  const Json cases = Json::parse(test::read_bytes(test::test_data() / "reference/sequence.json"))["rnnt"];
  ASSERT_FALSE(cases.empty());
  for (const Json& entry : cases) {
    SCOPED_TRACE(entry["name"].get<std::string>());
    test::OpCase op_case = case_with_logits(entry["inputs"]);
    for (Tensor& input : op_case.inputs) input = input.to(GetParam());
    const Gradient dweight = Gradient::attach(op_case.inputs[2]), dbias = Gradient::attach(op_case.inputs[3]);
    Tape tape;
    const Tensor loss = op_case.op(op_case.inputs)[0];
    Gradient(loss).adopt(Tensor::from(std::vector{1.0F}, GetParam()));
    tape.backward();

    double cost = 0;
    for (const double own : entry["expected"]["costs"]) cost += own;
    EXPECT_NEAR(loss.values()[0] / cost, 1, tolerance_on(GetParam()));
    const std::vector<float> weights = dweight.take().values(), biases = dbias.take().values();
    std::vector<float> slopes;
    for (std::size_t cell = 0, cells = weights.size() / biases.size(); cell < cells; ++cell)
      for (std::size_t symbol = 0; symbol < biases.size(); ++symbol)
        slopes.push_back((weights[symbol * cells + cell] + biases[symbol]) / 2);
    EXPECT_LT(test::relative_error(slopes, expected_gradient(entry)), 2 * tolerance_on(GetParam()));
  }
}

}  // namespace
}  // namespace sonant::transducer
