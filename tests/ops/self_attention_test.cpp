#include "ops/self_attention.h"

#include <cmath>

#include "ops/elementwise.h"
#include "ops/layer_norm.h"
#include "ops/linear.h"
#include "support/op_check.h"
#include "support/plain_ops.h"

namespace sonant::test {
namespace {

using Tensors = std::vector<Tensor>;

SUITE_ON_EACH_DEVICE(SelfAttention);

// Some channels of one item of x [batch, frames, channels], as [frames, size] or its transpose.
Tensor head_of(const Tensor& x, Index item, Index first, Index size, bool is_transposed = false) {
  const Index frames = x.size(1);
  std::vector<Index> sources(frames * size);
  for (Index frame = 0; frame < frames; ++frame) {
    for (Index i = 0; i < size; ++i)
      sources[is_transposed ? i * frames + frame : frame * size + i] =
          (item * frames + frame) * x.columns() + first + i;
  }
  return gather(x, sources, is_transposed ? Shape{size, frames} : Shape{frames, size});
}

Tensor plain_attention(const Tensor& x, Index heads) {
  const Index frames = x.size(1), width = x.columns() / 3, size = width / heads;
  std::vector<Index> visible(frames);
  for (Index frame = 0; frame < frames; ++frame) visible[frame] = frame + 1;
  const Tensor scale = Tensor::from(std::vector(size, 1 / std::sqrt(static_cast<float>(size))), cpu);
  Tensors items;
  for (Index item = 0; item < x.size(0); ++item) {
    Tensor joined;
    for (Index first = 0; first < width; first += size) {
      const Tensor scores =
          linear(scale_channels(head_of(x, item, first, size), scale), head_of(x, item, width + first, size));
      const Tensor head =
          linear(softmax(scores, Tensor::from(visible, cpu)), head_of(x, item, 2 * width + first, size, true));
      joined = joined ? join_channels(joined, head) : head;
    }
    items.push_back(joined.reshaped({1, 1, frames * width}));
  }
  return stack_frames(items).reshaped({x.size(0), frames, width});
}

TEST_P(SelfAttention, MatchesItsPlainTwinOverSeveralBlocksOfQueries) {
  for (const auto& [shape, heads] : {std::pair<Shape, Index>{{3, 1, 9}, 1}, {{2, 19, 45}, 3}, {{1, 261, 48}, 2}}) {
    check_op({{random_tensor(shape, 1, -2, 2)},
              [count = heads](const Tensors& in) { return Tensors{causal_self_attention(in[0], count)}; },
              1,
              [count = heads](const Tensors& in) { return Tensors{plain_attention(in[0], count)}; },
              2e-2F},
             GetParam());
  }
}

TEST_P(SelfAttention, PiecesWithACacheEqualTheWhole) {
  const Tensor x = random_tensor({1, 120, 48}, 1).to(GetParam());
  AttentionCache cache{130};
  std::vector<float> joined;
  for (const auto& [first, count] : {std::pair<Index, Index>{0, 1}, {1, 2}, {3, 110}, {113, 7}}) {
    const std::vector<float> piece = causal_self_attention(x.part(first * 48, {1, count, 48}), 2, &cache).values();
    joined.insert(joined.end(), piece.begin(), piece.end());
  }
  EXPECT_LT(relative_error(joined, causal_self_attention(x, 2).values()),
            GetParam().precision == Precision::bf16 ? 1e-2 : 1e-5);
}

TEST_P(SelfAttention, PositionsAndShifts) {
  const OpCase op{
      {random_tensor({2, 3, 5}, 1), random_tensor({6, 5}, 2), random_tensor({5}, 3), random_tensor({5}, 4)},
      [](const Tensors& in) { return Tensors{scale_channels(add_positions(in[0], in[1], 2), in[2], in[3])}; },
      4};
  check_op(op, GetParam());
  const auto at = [&](Index input, Index element) { return op.inputs[input].data()[element]; };
  EXPECT_NEAR(run_op(op, GetParam())[0][29], (at(0, 29) + at(1, 24)) * at(2, 4) + at(3, 4), 1e-6);
}

}  // namespace
}  // namespace sonant::test
