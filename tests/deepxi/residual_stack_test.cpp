#include "deepxi/residual_stack.h"

#include <algorithm>
#include <cmath>

#include "support/op_check.h"

namespace sonant::deepxi {
namespace {

using namespace test;
using Tensors = std::vector<Tensor>;

SUITE_ON_EACH_DEVICE(ResidualStack);

struct Sizes {
  std::vector<Index> lengths;
  Index width, narrow, taps, blocks;
  bool is_causal;
};

Tensor far_from_zero(Shape shape, int seed) {
  Tensor tensor = random_tensor(std::move(shape), seed, -2, 2);
  for (float& value : std::span(tensor.data(), tensor.count())) value += std::copysign(2.0F, value);
  return tensor;
}

// x, each block's six tensors, and the lengths. Every ReLU is well on or well off, since one that rounding or a finite
// difference can flip has no gradient to agree on.
Tensors inputs_of(const Sizes& sizes) {
  const Index frames = std::ranges::max(sizes.lengths);
  Tensors inputs{far_from_zero({std::ssize(sizes.lengths), frames, sizes.width}, 0)};
  for (Index block = 0; block < sizes.blocks; ++block) {
    const Shape up{sizes.width, sizes.narrow};
    for (const Shape& shape : {Shape{sizes.narrow, sizes.width}, {sizes.narrow, sizes.taps, sizes.narrow}, up}) {
      const int seed = static_cast<int>(inputs.size());
      const float spread =
          (shape == up ? 0.25F : 0.6F) / std::sqrt(static_cast<float>(count_of(shape)) / static_cast<float>(shape[0]));
      inputs.push_back(random_tensor(shape, seed, -spread, spread));
      inputs.push_back(shape == up ? random_tensor({shape[0]}, seed + 1, -0.1F, 0.1F)
                                   : far_from_zero({shape[0]}, seed + 1));
    }
  }
  inputs.push_back(make_lengths(sizes.lengths, frames, cpu));
  return inputs;
}

std::vector<BlockWeights> blocks_of(const Tensors& in, bool is_causal) {
  std::vector<BlockWeights> blocks;
  for (std::size_t at = 1; at + 6 < in.size(); at += 6) {
    blocks.push_back({in[at],
                      in[at + 1],
                      in[at + 2],
                      in[at + 3],
                      in[at + 4],
                      in[at + 5],
                      {Index{1} << 2 * blocks.size(), is_causal}});
  }
  return blocks;
}

TEST_P(ResidualStack, EitherPathEqualsTheGeneralOneOnTheCpu) {
  for (const Sizes& sizes : {Sizes{{45, 0, 1, 33}, 48, 16, 3, 3, true}, Sizes{{70, 9}, 256, 64, 3, 2, false},
                             Sizes{{5, 3}, 19, 7, 2, 1, false}}) {
    const auto op = [&](auto path) {
      return [=](const Tensors& in) {
        return Tensors{mask_padding(path({in[0], in.back()}, blocks_of(in, sizes.is_causal), nullptr)).values};
      };
    };
    const Tensors inputs = inputs_of(sizes);
    check_op({inputs, op(residual_stack), inputs.size() - 1, op(general_residual_stack), 3e-2F}, GetParam());
  }
}

TEST_P(ResidualStack, PiecesWithHistoriesEqualTheWhole) {
  Tensors in = inputs_of({{60}, 32, 16, 3, 3, true});
  for (Tensor& input : in) input = input.to(GetParam());
  std::vector<Tensor> histories;
  std::vector<float> joined;
  for (const auto& [first, count] : {std::pair<Index, Index>{0, 1}, {1, 3}, {4, 40}, {44, 16}}) {
    const auto piece =
        residual_stack(whole_sequence(in[0].part(first * 32, {1, count, 32})), blocks_of(in, true), &histories)
            .values.values();
    joined.insert(joined.end(), piece.begin(), piece.end());
  }
  EXPECT_LT(relative_error(joined, residual_stack({in[0], in.back()}, blocks_of(in, true)).values.values()),
            GetParam().is_cuda() ? 1e-2 : 1e-5);
}

}  // namespace
}  // namespace sonant::deepxi
