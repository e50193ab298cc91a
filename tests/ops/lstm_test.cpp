#include "ops/lstm.h"

#include "ops/fixed_weights.h"
#include "support/op_check.h"
#include "support/plain_ops.h"

namespace sonant::test {
namespace {

using Tensors = std::vector<Tensor>;

SUITE_ON_EACH_DEVICE(Lstm);

Tensors inputs_of(Index units, const std::vector<Index>& lengths, Index frames) {
  return {random_tensor({std::ssize(lengths), frames, 7}, 1),
          random_tensor({4 * units, 7}, 2),
          random_tensor({4 * units, units}, 3, -0.2F, 0.2F),
          random_tensor({4 * units}, 4),
          make_lengths(lengths, frames, cpu),
          Draws::for_step(Random(1), 0, cpu).values};
}

Tensor plain_lstm(const Tensors& in, const LstmOptions& options) {
  const Index frames = in[0].size(1);
  const LstmWeights weights{in[1], in[2], in[3]};
  Tensor hidden = Tensor::zeros({in[0].size(0), 1, weights.units()}, cpu), cell = hidden;
  Tensors outputs(frames);
  for (Index step = 0; step < frames; ++step) {
    const Index frame = options.is_reversed ? frames - 1 - step : step;
    std::tie(hidden, cell) = plain_lstm_cell(frame_of(in[0], frame), hidden, cell, weights, options.dropout, frame);
    outputs[frame] = hidden = real_at(hidden, in[4], frame);
    cell = real_at(cell, in[4], frame);
  }
  return stack_frames(outputs);
}

TEST_P(Lstm, MatchesItsPlainTwinEitherWayWithUnevenLengths) {
  for (const Index units : {5, 41}) {
    for (const bool is_reversed : {false, true}) {
      const auto options = [=](const Tensors& in) {
        return LstmOptions{is_reversed, Draws{in[5]}.dropout("site", is_reversed ? 0.25 : 0)};
      };
      check_op({inputs_of(units, {6, 0, 1, 4, 6, 2, 3, 5, 6, 6, 1}, 6),
                [=](const Tensors& in) {
                  return Tensors{mask_padding(lstm({in[0], in[4]}, {in[1], in[2], in[3]}, options(in))).values};
                },
                4, [=](const Tensors& in) { return Tensors{plain_lstm(in, options(in))}; }},
               GetParam());
    }
  }
}

TEST_P(Lstm, PiecesWithStateEqualTheWhole) {
  Tensors in = inputs_of(9, {12}, 12);
  for (Tensor& input : in) input = input.to(GetParam());
  const LstmWeights weights{in[1], in[2], in[3]};
  const std::vector<float> whole = lstm({in[0], in[4]}, weights).values.values();
  const FixedWeights fixed;
  LstmState state;
  std::vector<float> joined;
  for (const auto& [first, count] : {std::pair<Index, Index>{0, 1}, {1, 5}, {6, 1}, {7, 4}}) {
    // Each piece has a padded frame, which must leave the state alone.
    const Sequence piece{in[0].part(first * 7, {1, count + 1, 7}), make_lengths({count}, count + 1, GetParam())};
    const std::vector<float> output = lstm(piece, weights, {}, &state).values.values();
    joined.insert(joined.end(), output.begin(), output.end() - 9);
  }
  EXPECT_LT(relative_error(joined, {whole.begin(), whole.end() - 9}),
            GetParam().precision == Precision::bf16 ? 1e-2 : 1e-5);
}

}  // namespace
}  // namespace sonant::test
