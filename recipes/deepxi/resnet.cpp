#include "deepxi/resnet.h"

#include <algorithm>

#include "ops/elementwise.h"
#include "ops/layer_norm.h"

namespace sonant::deepxi {
namespace {

struct Stream {
  std::vector<BlockWeights> blocks;
  std::vector<Tensor> histories;
};

std::vector<Bottleneck> make_blocks(const Scope& scope, const Settings& settings) {
  std::vector<Bottleneck> blocks;
  for (Index block = 0, dilation = 1; block < settings.blocks; ++block) {
    blocks.emplace_back(scope / block, settings, dilation);
    dilation = 2 * dilation > settings.max_dilation ? 1 : 2 * dilation;
  }
  return blocks;
}

}  // namespace

Bottleneck::Bottleneck(const Scope& scope, const Settings& settings, Index dilation)
    : down(scope / "down", settings.width, settings.bottleneck),
      taps(scope / "taps", settings.bottleneck, settings.bottleneck, settings.taps, {dilation, settings.causal}),
      up(scope / "up", settings.bottleneck, settings.width) {}

ResNet::ResNet(const Scope& scope, const Settings& settings)
    : stem_(scope / "stem", settings.bins(), settings.width),
      stem_scale_((scope / "stem").weight("scale", {settings.width}, Initializer::constant(1))),
      blocks_(make_blocks(scope / "blocks", settings)),
      output_(scope / "output", settings.width, settings.bins()) {}

Sequence ResNet::operator()(const Sequence& magnitudes, NetworkState* state) const {
  const Tensor stem =
      relu(scale_channels(layer_norm(stem_(magnitudes.values), norm_epsilon), stem_scale_));  // [batch, frames, width]
  Stream alone;
  Stream& stream = state == nullptr ? alone : state_as<Stream>(*state);
  for (std::size_t block = stream.blocks.size(); block < blocks_.size(); ++block)
    stream.blocks.push_back(blocks_[block].weights());
  return magnitudes.with(output_(
      residual_stack(magnitudes.with(stem), stream.blocks, state == nullptr ? nullptr : &stream.histories).values));
}

std::optional<Index> ResNet::context_frames() const {
  Index frames = 0;
  for (const Bottleneck& block : blocks_) {
    const Index taps = block.taps.weight.size(1), before = block.taps.form.frames_before(taps);
    frames += std::max(before, block.taps.form.span(taps) - before);
  }
  return frames;
}

}  // namespace sonant::deepxi
