#include "ops/convolution.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"
#include "ops/elementwise.h"
#include "support/op_check.h"

namespace sonant::test {
namespace {

using Tensors = std::vector<Tensor>;

SUITE_ON_EACH_DEVICE(Convolution);

float leaky(float value, float leak) { return value > 0 ? value : leak * value; }

std::vector<float> by_definition(const Tensor& x, const std::vector<Index>& lengths, const Tensor& weight,
                                 const Tensor& bias, ConvolutionForm form) {
  const Index frames = divide_up(x.size(1), form.stride), in = weight.size(2), out = weight.size(0),
              taps = weight.size(1);
  const std::vector<float> xs = x.values(), weights = weight.values();
  std::vector<float> y(x.size(0) * frames * out);
  for (Index cell = 0; cell < std::ssize(y); ++cell) {
    const Index item = cell / out / frames, frame = cell / out % frames * form.stride, channel = cell % out;
    if (frame >= lengths[item]) continue;
    y[cell] = bias.data()[channel];
    for (Index tap = 0; tap < taps; ++tap) {
      const Index source = frame + (tap - (form.is_causal ? taps - 1 : taps / 2)) * form.dilation;
      const Index first = ((item * x.size(1) + source) * form.groups + channel / (out / form.groups)) * in;
      for (Index i = 0; source >= 0 && source < lengths[item] && i < in; ++i)
        y[cell] += leaky(xs[first + i], form.leak) * weights[(channel * taps + tap) * in + i];
    }
  }
  return y;
}

// Finite differences must not straddle the leaky ReLU's corner.
Tensor away_from_zero(const Shape& shape) {
  Tensor x = random_tensor(shape, 1);
  std::for_each_n(x.data(), x.count(), [](float& value) { value += std::copysign(0.1F, value); });
  return x;
}

void check_convolution(const Shape& weight, ConvolutionForm form, const std::vector<Index>& lengths, Device device) {
  const OpCase op{
      {away_from_zero({std::ssize(lengths), lengths[0], weight[2] * form.groups}), random_tensor(weight, 2),
       random_tensor({weight[0]}, 3), make_lengths(lengths, lengths[0], cpu)},
      [=](const Tensors& t) { return Tensors{mask_padding(convolve({t[0], t[3]}, t[1], t[2], form)).values}; },
      3};
  check_op(op, device);
  EXPECT_LT(relative_error(run_op(op, cpu)[0], by_definition(op.inputs[0], lengths, op.inputs[1], op.inputs[2], form)),
            1e-6);
}

TEST_P(Convolution, FollowsItsDefinitionWithUnevenLengths) {
  for (const Shape& weight : {Shape{8, 3, 3}, {8, 3, 16}, {32, 3, 40}}) {  // cuDNN takes the last
    for (const ConvolutionForm form : {ConvolutionForm{1, false}, {4, false}, {8, true}})
      check_convolution(weight, form, {11, 0, 1, 7}, GetParam());
  }
}

TEST_P(Convolution, TakesStridesGroupsAndALeak) {
  const std::vector<Index> lengths{13, 0, 1, 6};
  check_convolution({8, 5, 1}, {.stride = 3}, lengths, GetParam());
  check_convolution({8, 3, 5}, {.stride = 3}, lengths, GetParam());
  check_convolution({4, 1, 40}, {.stride = 2}, lengths, GetParam());
  check_convolution({8, 3, 5}, {.is_causal = true, .stride = 2}, lengths, GetParam());
  check_convolution({12, 9, 3}, {.stride = 2, .groups = 4, .leak = 0.1F}, lengths, GetParam());
  check_convolution({64, 5, 16}, {.stride = 4, .groups = 2, .leak = 0.1F}, lengths, GetParam());
  check_convolution({6, 3, 4}, {.dilation = 3, .groups = 2, .leak = 0.1F}, lengths, GetParam());
}

TEST_P(Convolution, HoldsWhereTheWorkIsSplit) {
  check_convolution({5, 3, 4}, {.dilation = 2}, {700, 650}, GetParam());
  check_convolution({136, 5, 232}, {}, {5, 3}, GetParam());
}

TEST_P(Convolution, AddsOntoAResidual) {
  const ConvolutionForm form{.dilation = 2, .leak = 0.1F};
  check_op({{away_from_zero({2, 9, 32}), random_tensor({32, 3, 32}, 2), random_tensor({32}, 3),
             make_lengths({9, 4}, 9, cpu)},
            [=](const Tensors& t) {
              return Tensors{mask_padding(convolve_onto(t[0], {t[0], t[3]}, t[1], t[2], form)).values};
            },
            3,
            [=](const Tensors& t) {
              return Tensors{mask_padding({add(t[0], convolve({t[0], t[3]}, t[1], t[2], form).values), t[3]}).values};
            }},
           GetParam());
}

TEST_P(Convolution, TransposedSpreadsEachFrameOverItsTaps) {
  const std::vector<Index> lengths{4, 0, 2};
  for (const auto& [stride, taps, in, out] :
       {std::array<Index, 4>{2, 4, 3, 5}, {5, 11, 6, 3}, {3, 3, 2, 2}, {3, 6, 2, 1}, {8, 16, 32, 8}}) {
    const ConvolutionForm form{.stride = stride, .leak = 0.1F};
    const OpCase op{{away_from_zero({3, 4, in}), random_tensor({in, taps, out}, 2), random_tensor({out}, 3),
                     make_lengths(lengths, 4, cpu)},
                    [=](const Tensors& t) {
                      return Tensors{mask_padding(convolve_transposed({t[0], t[3]}, t[1], t[2], form)).values};
                    },
                    3};
    check_op(op, GetParam());

    const std::vector<float> x = op.inputs[0].values(), weight = op.inputs[1].values();
    std::vector<float> expected(stride * out * 12);
    for (Index cell = 0; cell < std::ssize(expected); ++cell) {
      const Index item = cell / out / (4 * stride), place = cell / out % (4 * stride), channel = cell % out;
      if (place >= lengths[item] * stride) continue;
      expected[cell] = op.inputs[2].data()[channel];
      for (Index frame = 0; frame < lengths[item]; ++frame) {
        const Index tap = place + (taps - stride) / 2 - frame * stride;
        for (Index i = 0; tap >= 0 && tap < taps && i < in; ++i)
          expected[cell] += leaky(x[(item * 4 + frame) * in + i], form.leak) * weight[(i * taps + tap) * out + channel];
      }
    }
    EXPECT_LT(relative_error(run_op(op, cpu)[0], expected), 1e-6);
  }
}

TEST_P(Convolution, WhatThePaddingHoldsChangesNothing) {
  OpCase op{{random_tensor({2, 6, 32}, 1), random_tensor({32, 5, 32}, 2), make_lengths({6, 2}, 6, cpu)},
            [](const Tensors& t) { return Tensors{convolve(mask_padding({t[0], t[2]}), t[1], {}, {}).values}; },
            2};
  const auto expected = run_op(op, GetParam());
  std::fill_n(op.inputs[0].data() + 8 * 32, 4 * 32, NAN);
  const auto found = run_op(op, GetParam());
  for (std::size_t result = 0; result < found.size(); ++result)
    EXPECT_LT(relative_error(found[result], expected[result]), 1e-6);
}

TEST_P(Convolution, PiecesWithHistoryEqualTheWhole) {
  const Tensor x = random_tensor({1, 20, 32}, 1).to(GetParam()), weight = random_tensor({32, 3, 32}, 2).to(GetParam());
  const ConvolutionForm form{4, true};
  Tensor history;
  std::vector<float> joined;
  for (const auto& [first, count] : {std::pair<Index, Index>{0, 1}, {1, 3}, {4, 12}, {16, 4}}) {
    const auto piece =
        convolve(whole_sequence(x.part(first * 32, {1, count, 32})), weight, {}, form, &history).values.values();
    joined.insert(joined.end(), piece.begin(), piece.end());
  }
  EXPECT_LT(relative_error(joined, convolve(whole_sequence(x), weight, {}, form).values.values()),
            GetParam().is_cuda() ? 1e-2 : 1e-6);
}

TEST(Lengths, OnePastTheTensorIsAnErrorNamingBoth) {
  EXPECT_THAT([] { make_lengths({3, 63}, 62, cpu); },
              testing::ThrowsMessage<Error>(testing::StrEq("row 1 has length 63, but its tensor is padded to 62")));
}

}  // namespace
}  // namespace sonant::test
