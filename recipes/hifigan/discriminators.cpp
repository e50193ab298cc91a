#include "hifigan/discriminators.h"

#include <span>

#include "hifigan/waveform_views.h"

namespace sonant::hifigan {
namespace {

struct LayerShape {
  Index out, taps, stride, groups;
};

constexpr Index paper_channels = 1024, score_taps = 3;
constexpr LayerShape period_layers[] = {
    {32, 5, 3, 1}, {128, 5, 3, 1}, {512, 5, 3, 1}, {1024, 5, 3, 1}, {1024, 5, 1, 1}};
constexpr LayerShape scale_layers[] = {{128, 15, 1, 1},   {128, 41, 2, 4},   {256, 41, 2, 16}, {512, 41, 4, 16},
                                       {1024, 41, 4, 16}, {1024, 41, 1, 16}, {1024, 5, 1, 1}};

std::vector<NormedConvolution> make_layers(const Scope& scope, std::span<const LayerShape> shapes, Index channels,
                                           Norm norm) {
  std::vector<NormedConvolution> layers;
  Index in = 1;
  for (const LayerShape& shape : shapes) {
    const Index out = shape.out * channels / paper_channels;
    const ConvolutionForm form{.stride = shape.stride, .groups = shape.groups, .leak = layers.empty() ? 1 : leak};
    layers.emplace_back(scope / "layers" / std::ssize(layers), FilterShape{in, out, shape.taps, form, false, norm});
    in = out;
  }
  layers.emplace_back(scope / "last", FilterShape{in, 1, score_taps, {.leak = leak}, false, norm});
  return layers;
}

Judgement judge(const std::vector<NormedConvolution>& layers, const Tensor& view) {
  Judgement judgement;
  Sequence x = whole_sequence(view);
  for (const NormedConvolution& layer : std::span(layers).first(layers.size() - 1)) {
    x = layer(x);
    judgement.features.push_back(x.values);
  }
  judgement.scores = layers.back()(x).values;
  return judgement;
}

}  // namespace

Discriminators::Discriminators(const Scope& scope, const DiscriminatorSettings& settings) : periods_(settings.periods) {
  for (Index number = 0; number < std::ssize(periods_); ++number)
    of_periods_.push_back(make_layers(scope / "periods" / number, period_layers, settings.channels, Norm::weight));
  for (Index number = 0; number < settings.scales; ++number) {
    of_scales_.push_back(make_layers(scope / "scales" / number, scale_layers, settings.channels,
                                     number == 0 ? Norm::spectral : Norm::weight));
  }
}

std::vector<Judgement> Discriminators::operator()(const Tensor& waveforms) const {
  std::vector<Judgement> judgements;
  for (std::size_t number = 0; number < periods_.size(); ++number)
    judgements.push_back(judge(of_periods_[number], fold_period(waveforms, periods_[number])));
  Tensor scaled;
  for (const Layers& layers : of_scales_) {
    scaled = scaled ? halve_rate(scaled) : waveforms;
    judgements.push_back(judge(layers, scaled.reshaped({scaled.rows(), scaled.columns(), 1})));
  }
  return judgements;
}

}  // namespace sonant::hifigan
