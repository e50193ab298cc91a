#include "deepxi/residual_stack.h"

#include <array>
#include <cmath>
#include <map>

#include "ops/elementwise.h"
#include "ops/fused_check.h"
#include "ops/launch_teams.h"
#include "ops/layer_norm.h"
#include "ops/linear.h"

namespace sonant::deepxi {
namespace {

struct StackSizes {
  Index width, bottleneck, kernel_size;
  bool is_causal;
  auto operator<=>(const StackSizes&) const = default;
};

// Compares the two paths on two blocks with random weights. The lengths give full, partial and padded tiles. The inputs
// and biases keep each ReLU away from zero, where a rounding difference would change its gradient.
bool check_fused_stack(Device device, const StackSizes& sizes) {
  const auto [width, bottleneck, kernel_size, is_causal] = sizes;
  const std::vector<Index> lengths{45, 20};
  Random random(1);
  const auto make_input = [&](const Shape& shape, double min_magnitude, double max_magnitude) {
    return make_random_tensor(random, shape, min_magnitude, max_magnitude).to(device);
  };
  const auto make_weight = [&](const Shape& shape) {
    return make_input(shape, 0, 0.25 * std::sqrt(static_cast<double>(shape[0]) / static_cast<double>(count_of(shape))));
  };
  std::vector<Tensor> inputs{make_input({2, lengths[0], width}, 2, 4)};
  for (int block = 0; block < 2; ++block) {
    inputs.append_range(std::array{make_weight({bottleneck, width}), make_input({bottleneck}, 2, 4),
                                   make_weight({bottleneck, kernel_size, bottleneck}), make_input({bottleneck}, 2, 4),
                                   make_weight({width, bottleneck}), make_input({width}, 0, 0.1)});
  }
  const Tensor device_lengths = make_lengths(lengths, lengths[0], device);
  const auto make_op = [&](auto path) {
    return [&, path](const std::vector<Tensor>& in) {
      const std::vector<BlockWeights> blocks{{in[1], in[2], in[3], in[4], in[5], in[6], {1, is_causal}},
                                             {in[7], in[8], in[9], in[10], in[11], in[12], {4, is_causal}}};
      return mask_padding(path({in[0], device_lengths}, blocks, nullptr)).values;
    };
  };
  return check_fused_op("Deep Xi's residual blocks", make_op(tuned_residual_stack), make_op(general_residual_stack),
                        inputs);
}

// On a GPU, the first call with given sizes runs the check. In training, that call is in the memory check before
// step 1.
bool should_use_fused_stack(Device device, const StackSizes& sizes) {
  if (!runs_teams(device) || !fits_tuned_stack(device, sizes.width, sizes.bottleneck, sizes.kernel_size)) return false;
  if (!device.is_cuda()) return true;
  static std::map<StackSizes, bool> check_results;  // one thread drives the GPU
  if (!check_results.contains(sizes)) check_results[sizes] = check_fused_stack(device, sizes);
  return check_results[sizes];
}

}  // namespace

Sequence general_residual_stack(const Sequence& x, const std::vector<BlockWeights>& blocks,
                                std::vector<Tensor>* histories) {
  const auto norm = [](const Tensor& values) { return rectified_layer_norm(values, norm_epsilon); };
  Tensor sum = x.values;
  for (std::size_t place = 0; place < blocks.size(); ++place) {
    const BlockWeights& block = blocks[place];
    const Tensor narrow = linear(norm(sum), block.down, block.down_bias);
    const Tensor mixed = convolve(x.with(norm(narrow)), block.taps, block.taps_bias, block.form,
                                  histories == nullptr ? nullptr : &(*histories)[place])
                             .values;
    sum = add(sum, linear(norm(mixed), block.up, block.up_bias));
  }
  return x.with(sum);
}

Sequence residual_stack(const Sequence& x, const std::vector<BlockWeights>& blocks, std::vector<Tensor>* histories) {
  const Tensor& taps = blocks.at(0).taps;
  expect_shapes(x.values.rank() == 3 && blocks[0].down.shape() == Shape{taps.columns(), x.values.columns()},
                "residual_stack", "it takes x [batch, frames, width] and weights [narrow, width]",
                {x.values, blocks[0].down});
  if (histories != nullptr && !blocks[0].form.is_causal)
    throw Error("residual_stack: only causal blocks can run over a stream");
  if (histories != nullptr) histories->resize(blocks.size());
  const StackSizes sizes{x.values.columns(), taps.columns(), taps.size(1), blocks[0].form.is_causal};
  return (should_use_fused_stack(x.device(), sizes) ? tuned_residual_stack : general_residual_stack)(x, blocks,
                                                                                                     histories);
}

}  // namespace sonant::deepxi
