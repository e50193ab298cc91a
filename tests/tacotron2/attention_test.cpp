#include "tacotron2/attention.h"

#include <algorithm>
#include <cmath>

#include "ops/convolution.h"
#include "ops/elementwise.h"
#include "ops/linear.h"
#include "support/op_check.h"
#include "support/plain_ops.h"
#include "tacotron2/guided_attention.h"

namespace sonant::tacotron2 {
namespace {

using namespace test;
using Tensors = std::vector<Tensor>;

SUITE_ON_EACH_DEVICE(Attention);

enum Input {
  fed,
  values,
  keys,
  lstm_input,
  lstm_recurrent,
  lstm_bias,
  query,
  location,
  score,
  step_counts,
  token_counts,
  draws
};

struct Sizes {
  std::vector<Index> steps, tokens;
  Index units, channels, attention, taps;
};

Tensors inputs_of(const Sizes& sizes) {
  const Index batch = std::ssize(sizes.steps), steps = std::ranges::max(sizes.steps),
              tokens = std::ranges::max(sizes.tokens);
  return {random_tensor({batch, steps, 3}, 1),
          random_tensor({batch, tokens, sizes.channels}, 2),
          random_tensor({batch, tokens, sizes.attention}, 3),
          random_tensor({4 * sizes.units, 3}, 4),
          random_tensor({4 * sizes.units, sizes.units + sizes.channels}, 5, -0.3F, 0.3F),
          random_tensor({4 * sizes.units}, 6),
          random_tensor({sizes.attention, sizes.units}, 7),
          random_tensor({sizes.attention, 2 * sizes.taps}, 8),
          random_tensor({1, sizes.attention}, 9, -0.5F, 0.5F),
          make_lengths(sizes.steps, steps, cpu),
          make_lengths(sizes.tokens, tokens, cpu),
          Draws::for_step(Random(1), 0, cpu).values};
}

AttentionWeights weights_of(const Tensors& in) {
  return {{in[lstm_input], in[lstm_recurrent], in[lstm_bias]}, in[query], in[location], in[score]};
}
Memory memory_of(const Tensors& in) { return {{in[values], in[token_counts]}, in[keys]}; }
Dropout dropout_of(const Tensors& in) { return Draws{in[draws]}.dropout("site", 0.2); }

Tensors real_steps(const Tensors& in, const Tensor& features, const Tensor& alignment) {
  return {mask_padding({features, in[step_counts]}).values, mask_padding({alignment, in[step_counts]}).values};
}

Tensors fused(const Tensors& in) {
  const Attended attended = attend({in[fed], in[step_counts]}, memory_of(in), weights_of(in), {dropout_of(in)});
  return real_steps(in, attended.features.values, attended.alignment);
}

// The paper's equations, a step at a time.
Tensors plain(const Tensors& in) {
  const Index batch = in[fed].size(0), tokens = in[values].size(1), channels = in[values].columns();
  const Index units = weights_of(in).lstm.units(), size = in[score].count();
  Tensor hidden = Tensor::zeros({batch, 1, units}, cpu), cell = hidden,
         context = Tensor::zeros({batch, 1, channels}, cpu);
  Tensor weights = Tensor::zeros({batch, tokens, 1}, cpu), summed = weights;
  Tensors features, alignment;
  for (Index step = 0; step < in[fed].size(1); ++step) {
    std::tie(hidden, cell) = plain_lstm_cell(frame_of(in[fed], step), join_channels(hidden, context), cell,
                                             weights_of(in).lstm, dropout_of(in), step);
    const Tensor queries = stack_frames(Tensors(tokens, linear(hidden, in[query])));
    const Tensor filter = in[location].reshaped({size, in[location].columns() / 2, 2});
    const Tensor places = convolve({join_channels(weights, summed), in[token_counts]}, filter, {}, {}).values;
    const Tensor energies = linear(sonant::tanh(add(add(queries, in[keys]), places)), in[score]);
    alignment.push_back(softmax(energies.reshaped({batch, 1, tokens}), in[token_counts]));
    weights = alignment.back().reshaped({batch, tokens, 1});
    summed = add(summed, weights);
    const Tensor weighted =
        times(in[values], linear(weights, Tensor::from(std::vector<float>(channels, 1), {channels, 1}, cpu)));
    context = frame_of(weighted, 0);
    for (Index token = 1; token < tokens; ++token) context = add(context, frame_of(weighted, token));
    features.push_back(join_channels(hidden, context));
  }
  return real_steps(in, stack_frames(features), stack_frames(alignment));
}

TEST_P(Attention, MatchesItsPlainTwinWithUnevenLengthsAndOddSizes) {
  for (const Sizes& sizes : {Sizes{{5, 0, 1, 3}, {7, 0, 3, 1}, 5, 6, 9, 3}, Sizes{{4, 3}, {37, 20}, 33, 70, 67, 31},
                             Sizes{{3}, {2}, 8, 8, 8, 7}, Sizes{{11, 9}, {2, 9}, 8, 70, 24, 3}}) {
    check_op({inputs_of(sizes), fused, step_counts, plain, 2e-2F}, GetParam());
  }
}

TEST_P(Attention, StepsWithStateEqualTheWholeAndKeepWithinTheWindow) {
  constexpr Index steps = 9, tokens = 12;
  Tensors in = inputs_of({{steps}, {tokens}, 8, 8, 8, 5});
  for (Tensor& input : in) input = input.to(GetParam());
  const AttentionOptions options{.window = {1, 2}};
  const std::vector<float> whole =
      attend({in[fed], in[step_counts]}, memory_of(in), weights_of(in), options).alignment.values();
  AttentionState state;
  std::vector<float> joined;
  for (Index step = 0, position = 0; step < steps; ++step) {
    const auto weights =
        attend(whole_sequence(in[fed].part(step * 3, {1, 1, 3})), memory_of(in), weights_of(in), options, &state)
            .alignment.values();
    for (Index token = 0; token < tokens; ++token)
      EXPECT_EQ(weights[token] > 0, token >= position - 1 && token <= position + 2);
    position = std::ranges::max_element(weights) - weights.begin();
    joined.insert(joined.end(), weights.begin(), weights.end());
  }
  EXPECT_LT(relative_error(joined, whole), GetParam().precision == Precision::bf16 ? 1e-2 : 1e-5);
}

TEST_P(Attention, GuidedLossCountsTheDistanceFromTheDiagonal) {
  const auto loss = [](const Tensors& in) { return Tensors{guided_attention_loss({in[0], in[1]}, in[2], 0.5F)}; };
  check_op({{random_tensor({3, 5, 4}, 1), make_lengths({5, 2, 0}, 5, cpu), make_lengths({4, 3, 0}, 4, cpu)}, loss, 1},
           GetParam());
  const Tensor late = Tensor::from(std::vector<float>{1, 0, 9, 1, 0, 9, 9, 9, 9}, {1, 3, 3}, cpu),
               two = make_lengths({2}, 3, cpu);
  EXPECT_NEAR(run_op({{late, two, two}, loss}, GetParam())[0][0], 1 - std::exp(-0.5), 1e-6);
}

}  // namespace
}  // namespace sonant::tacotron2
