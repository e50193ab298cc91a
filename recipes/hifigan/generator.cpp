#include "hifigan/generator.h"

#include <algorithm>

#include "ops/elementwise.h"
#include "ops/layer_norm.h"

namespace sonant::hifigan {
namespace {

constexpr Index outer_taps = 7;
constexpr float last_leak = 0.01F;  // as in the published models

// The blocks are summed, and the next weights take their mean.
float block_share(const GeneratorSettings& settings) { return 1 / static_cast<float>(settings.blocks().size()); }

// Cuts each margin down to `kept` frames.
Sequence narrowed(const Sequence& x, Margins& margins, Index kept) {
  const Index before = std::max<Index>(margins.before - kept, 0), after = std::max<Index>(margins.after - kept, 0);
  if (before + after == 0) return x;
  margins = {margins.before - before, margins.after - after};
  const Index channels = x.values.columns();
  return whole_sequence(x.values.part(before * channels, {1, x.frames() - before - after, channels}));
}

}  // namespace

Generator::Generator(const Scope& scope, const GeneratorSettings& settings, Index bands)
    : mel_scale_((scope / "mel").buffer("scale", {bands}, 1)),
      mel_shift_((scope / "mel").buffer("shift", {bands}, 0)),
      first_(scope / "first", {bands, settings.channels, outer_taps}),
      stages_(make_stages(scope / "stages", settings)),
      ending_(settings.stft_hop > 1 ? std::optional<InverseStft>(settings.stft_hop) : std::nullopt),
      last_(scope / "last", {.in = settings.channels >> stages_.size(),
                             .out = ending_ ? ending_->channels() : 1,
                             .taps = outer_taps,
                             .form = {.leak = last_leak},
                             .gain = block_share(settings)}),
      reach_(last_.reach() + (ending_ ? InverseStft::reach() : 0)) {
  for (auto stage = stages_.rbegin(); stage != stages_.rend(); ++stage) {
    for (const Block& block : stage->blocks) {
      Index reach = reach_;
      for (const Unit& unit : block) reach += unit.dilated.reach() + (unit.plain ? unit.plain->reach() : 0);
      stage->reach = std::max(stage->reach, reach);
    }
    reach_ = divide_up(stage->reach + stage->upsample.reach(), stage->stride);
  }
  reach_ += first_.reach();
}

std::vector<Generator::Stage> Generator::make_stages(const Scope& scope, const GeneratorSettings& settings) {
  std::vector<Stage> stages;
  for (Index number = 0; number < std::ssize(settings.strides); ++number) {
    const Index stride = settings.strides[number], channels = settings.channels >> (number + 1);
    stages.push_back({stride,
                      {scope / number / "upsample",
                       {.in = 2 * channels,
                        .out = channels,
                        .taps = settings.upsampling_taps[number],
                        .form = {.stride = stride, .leak = leak},
                        .is_transposed = true,
                        .gain = number == 0 ? 1 : block_share(settings)}}});
    std::vector<Block>& blocks = stages.back().blocks;
    for (const BlockShape& shape : settings.blocks()) {
      const Scope block_scope = scope / number / "blocks" / std::ssize(blocks);
      Block& block = blocks.emplace_back();
      for (const Index dilation : shape.dilations) {
        const Index unit = std::ssize(block);
        block.push_back(
            {{block_scope / "dilated" / unit, {channels, channels, shape.taps, {.dilation = dilation, .leak = leak}}}});
        if (settings.has_pairs())
          block.back().plain.emplace(block_scope / "plain" / unit,
                                     FilterShape{channels, channels, shape.taps, {.leak = leak}});
      }
    }
  }
  return stages;
}

void Generator::set_statistics(const ColumnStatistics& bands) const {
  std::vector<float> scale, shift;
  for (std::size_t band = 0; band < bands.mean.size(); ++band) {
    scale.push_back(1 / bands.deviation[band]);
    shift.push_back(-bands.mean[band] * scale.back());
  }
  mel_scale_.upload<float>(scale);
  mel_shift_.upload<float>(shift);
}

Sequence Generator::refine(const Block& block, Sequence x) {
  for (const Unit& unit : block)
    x = unit.plain ? unit.plain->onto(x.values, unit.dilated(x)) : unit.dilated.onto(x.values, x);
  return x;
}

Tensor Generator::operator()(const Tensor& mels, Margins margins) const {
  Sequence x = first_(whole_sequence(scale_channels(mels, mel_scale_, mel_shift_)));  // [batch, frames, channels]
  for (const Stage& stage : stages_) {
    margins = {margins.before * stage.stride, margins.after * stage.stride};
    const Sequence upsampled = narrowed(stage.upsample(x), margins, stage.reach);
    x = refine(stage.blocks[0], upsampled);
    for (const Block& block : std::span(stage.blocks).subspan(1))
      x.values = add(x.values, refine(block, upsampled).values);
  }
  x = last_(x);
  if (ending_) {
    x.values = (*ending_)(x.values).reshaped({x.batch(), x.frames() * ending_->hop(), 1});
    margins = {margins.before * ending_->hop(), margins.after * ending_->hop()};
  }
  x = narrowed(x, margins, 0);
  return tanh(x.values).reshaped({x.batch(), x.frames()});
}

}  // namespace sonant::hifigan
