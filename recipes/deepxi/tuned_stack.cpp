#include <algorithm>

#include "deepxi/stack_kernels.h"
#include "ops/elementwise.h"
#include "ops/fixed_weights.h"
#include "ops/launch_teams.h"
#include "ops/product.h"
#include "ops/reduce.h"

namespace sonant::deepxi {
namespace {

// Matrices [rows, columns], one for each block; or fewer, which the blocks take in turn.
template <class T>
class PerBlock {
 public:
  PerBlock() = default;
  PerBlock(Index slots, Index rows, Index columns, Device device)
      : all_(Tensor::empty({slots, rows, columns}, device, element_type_of<T>())) {}

  T* at(Index block) const { return all_ ? all_.data<T>() + slot(block) * all_.size(1) * all_.size(2) : nullptr; }

  Matrix matrix(Index first_block, Index count) const {
    return {all_.slice(slot(first_block), slot(first_block) + count), 0, count * all_.size(1), all_.columns(),
            all_.columns()};
  }

 private:
  Index slot(Index block) const { return block % all_.size(0); }

  Tensor all_;
};

template <class T>
struct KeptNorms {
  KeptNorms(Index slots, Index rows, Index channel_count, Device device) : channels(channel_count) {
    if (slots == 0) return;
    values = {slots, rows, channels, device};
    scales = {slots, rows, 2, device};
  }
  Normalized<T> at(Index block) const {
    return {values.at(block), reinterpret_cast<RowScale*>(scales.at(block)), channels};
  }

  Index channels;
  PerBlock<T> values;
  PerBlock<float> scales;
};

template <class T>
class TunedStack {
 public:
  TunedStack(const Sequence& x, const std::vector<BlockWeights>& blocks, bool is_tracked)
      : device_(x.device()),
        lengths_(x.lengths),
        blocks_(blocks),
        count_(std::ssize(blocks)),
        layout_{x.positions(), x.values.rows(), x.values.columns(), blocks[0].taps.columns(), blocks[0].taps.size(1)},
        wide_(is_tracked ? count_ : 0, layout_.rows, layout_.width, device_),
        narrow_(is_tracked ? count_ : 2, layout_.rows, layout_.narrow, device_),
        mixed_(is_tracked ? count_ : 0, layout_.rows, layout_.narrow, device_) {}

  void forward(const Tensor& x, std::vector<Tensor>* histories) const {
    Tensor panels[2];  // a kernel spans two blocks
    StackForward<T> kernel{layout_, x.data()};
    for (Index block = 0; block <= count_; ++block) {
      const PackBlock<T> packed = block < count_ ? pack(blocks_[block], true, panels[block % 2]) : PackBlock<T>{};
      kernel.down = packed.down.result();
      kernel.down_bias = block < count_ ? blocks_[block].down_bias.data() : nullptr;
      kernel.wide = wide_.at(block);
      kernel.narrow = narrow_.at(block);
      launch_teams(device_, layout_.tiles(), layout_.scratch_bytes(), kernel);
      if (histories != nullptr && block > 0) (*histories)[block - 1] = next_history(kernel.sources);
      if (block == count_) break;

      const BlockWeights& weights = blocks_[block];
      kernel.sources = {kernel.narrow.values, histories == nullptr ? nullptr : (*histories)[block].data(),
                        -weights.form.frames_before(layout_.taps), weights.form.dilation};
      kernel.taps = packed.taps.result();
      kernel.up = packed.up.result();
      kernel.taps_bias = weights.taps_bias.data();
      kernel.up_bias = weights.up_bias.data();
      kernel.mixed = mixed_.at(block);
    }
  }

  // Turns `dx` from the output's gradient into the input's.
  void backward(const Tensor& dx) const {
    const auto [positions, rows, width, narrow, taps] = layout_;
    // A card gets the weights' gradients of all blocks from three products; the CPU, each while it is still in the
    // cache.
    const Index group = device_.is_cpu() ? 1 : count_, biases = 2 * narrow + width;
    Tensor panels[2];
    const PerBlock<T> dmixed(2, rows, narrow, device_);
    const PerBlock<T> dgathered(group, rows, taps * narrow, device_), dnarrow(group, rows, narrow, device_);
    const PerBlock<T> dx_copies = device_.is_cpu() ? PerBlock<T>() : PerBlock<T>(group, rows, width, device_);
    const PerBlock<float> ddown(count_, narrow, width, device_), dtaps(count_, taps * narrow, narrow, device_),
        dup(count_, width, narrow, device_);
    const Tensor tile_biases = Tensor::empty({layout_.tiles(), count_ * biases}, device_),
                 dbiases = Tensor::empty({count_ * biases}, device_);

    StackBackward<T> kernel{layout_, dx.data(), count_ * biases};
    for (Index block = count_ - 1; block >= -1; --block) {
      const Index at = std::max<Index>(block, 0), after = block + 1;
      const PackBlock<T> packed = block >= 0 ? pack(blocks_[block], false, panels[block % 2]) : PackBlock<T>{};
      kernel.up = packed.up.result();
      kernel.mixed = mixed_.at(at);
      kernel.dx_copy = block >= 0 ? dx_copies.at(block) : nullptr;
      kernel.dmixed = dmixed.at(at);
      kernel.dtaps_bias = tile_biases.data() + at * biases + narrow;
      kernel.dup_bias = kernel.dtaps_bias + narrow;
      launch_teams(device_, layout_.tiles(), layout_.scratch_bytes(), kernel);
      if (after < count_ && after % group == 0) {
        multiply_blocks(group, dnarrow.matrix(after, group).transposed(), wide_.values.matrix(after, group),
                        {ddown.at(after)});
        multiply_blocks(group, dgathered.matrix(after, group).transposed(), narrow_.values.matrix(after, group),
                        {dtaps.at(after)});
      }
      if (block < 0) break;
      if (block % group == 0) {
        multiply_blocks(group, (device_.is_cpu() ? operand(dx) : dx_copies.matrix(block, group)).transposed(),
                        mixed_.values.matrix(block, group), {dup.at(block)});
      }
      const ConvolutionForm form = blocks_[block].form;
      kernel.sources = {kernel.dmixed, nullptr, form.frames_before(taps), -form.dilation};
      kernel.taps = packed.taps.result();
      kernel.down = packed.down.result();
      kernel.narrow = narrow_.at(block);
      kernel.wide = wide_.at(block);
      kernel.dgathered = dgathered.at(block);
      kernel.dnarrow = dnarrow.at(block);
      kernel.ddown_bias = tile_biases.data() + block * biases;
    }

    sum_columns(tile_biases, {dbiases.data()});
    for (Index block = 0; block < count_; ++block) {
      const BlockWeights& weights = blocks_[block];
      const float* bias = dbiases.data() + block * biases;
      const auto sink = [](const Tensor& weight) { return Gradient(weight).sink(); };
      launch(device_, narrow + width, narrow,
             PutBlockGradients{width, narrow, taps, ddown.at(block), dtaps.at(block), dup.at(block), bias,
                               bias + narrow, bias + 2 * narrow, sink(weights.down), sink(weights.down_bias),
                               sink(weights.taps), sink(weights.taps_bias), sink(weights.up), sink(weights.up_bias)});
    }
  }

 private:
  // `memory` holds the result.
  PackBlock<T> pack(const BlockWeights& weights, bool is_forward, Tensor& memory) const {
    const Index narrow = layout_.narrow, gathered = layout_.taps * narrow;
    const auto side = is_forward ? transposed_panels_of<T> : panels_of<T>;
    const PanelSource<T> taps =
        is_forward ? PanelSource<T>{weights.taps.data(), gathered, narrow, 1, gathered, gathered, 0}
                   : PanelSource<T>{weights.taps.data(), gathered, narrow, gathered, 1, narrow, narrow};
    PackBlock<T> kernel{side(weights.down, nullptr), taps, side(weights.up, nullptr)};
    const auto place_in = [&](const Tensor& panels) {
      kernel.down.panels = panels.data<T>();
      kernel.taps.panels = kernel.down.panels + kernel.down.result().count();
      kernel.up.panels = kernel.taps.panels + kernel.taps.result().count();
    };
    const auto make = [&] {
      Tensor panels = Tensor::empty({kernel.rows(), panel_width}, device_, element_type_of<T>());
      place_in(panels);
      launch(device_, kernel.rows(), panel_width, kernel);
      return panels;
    };
    place_in(memory = is_forward ? FixedWeights::derived(weights.taps, make) : make());
    return kernel;
  }

  Tensor next_history(const Taps<T>& sources) const {
    Tensor history = Tensor::empty({lengths_.count(), -sources.offset, layout_.narrow}, device_);
    launch(device_, history.rows(), layout_.narrow, NextHistory<T>{layout_, sources, history.data()});
    return history;
  }

  Device device_;
  Tensor lengths_;
  const std::vector<BlockWeights>& blocks_;
  Index count_;
  StackLayout<T> layout_;
  KeptNorms<T> wide_, narrow_, mixed_;
};

}  // namespace

bool fits_tuned_stack(Device device, Index width, Index narrow, Index taps) {
  if (device.precision == Precision::fp32) return true;
  return width % Team::fragment == 0 && narrow % Team::fragment == 0 &&
         StackLayout<Bf16>{{}, 0, width, narrow, taps}.scratch_bytes() <= Team::most_scratch_bytes;
}

Sequence tuned_residual_stack(const Sequence& x, const std::vector<BlockWeights>& blocks,
                              std::vector<Tensor>* histories) {
  const bool is_tracked =
      tracked(x.values) || std::ranges::any_of(blocks, [](const BlockWeights& block) {
        return tracked(block.down, block.down_bias, block.taps, block.taps_bias, block.up, block.up_bias);
      });
  Tensor y = x.values.clone();
  with_operand_type(x.device(), [&]<class T>() {
    // The backward pass outlives the caller's list.
    const auto kept = is_tracked ? std::make_shared<const std::vector<BlockWeights>>(blocks) : nullptr;
    const TunedStack<T> stack(x, is_tracked ? *kept : blocks, is_tracked);
    stack.forward(y, histories);
    if (!is_tracked) return;
    record(y, [stack, kept, dx = Gradient(x.values)](const Tensor& dy) {
      const Tensor running = dy.clone();
      stack.backward(running);
      accumulate(dx, running);
    });
  });
  return x.with(y);
}

}  // namespace sonant::deepxi
