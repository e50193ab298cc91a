#include "hifigan/published_weights.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>

namespace sonant::hifigan {
namespace {

constexpr int blocks_per_stage = 3;

// PyTorch has had two spellings of its normalised weights, and Hugging Face renames a module.
std::string plain_name(std::string name) {
  static constexpr std::pair<std::string_view, std::string_view> spellings[] = {
      {"module.", ""},
      {"generator.", ""},
      {"upsampler.", "ups."},
      {"parametrizations.weight.original0", "weight_g"},
      {"parametrizations.weight.original1", "weight_v"},
      {"parametrizations.weight.original", "weight_orig"},
      {"parametrizations.weight.0._u", "weight_u"},
      {"parametrizations.weight.0._v", "weight_v"}};
  for (const auto& [other, plain] : spellings) name = replaced(name, other, plain);
  // Spectral norm computes this vector again from the other.
  return name.starts_with("msd.discriminators.0.") && name.ends_with("weight_v") ? "" : name;
}

std::string their_layer(std::string name, bool has_pairs) {
  int stage = 0, block = 0, length = 0;
  if (std::sscanf(name.c_str(), "generator.stages.%d.blocks.%d%n", &stage, &block, &length) == 2) {
    name = fmt::format("resblocks.{}{}", stage * blocks_per_stage + block, name.substr(length));
    return replaced(replaced(name, "dilated", has_pairs ? "convs1" : "convs"), "plain", "convs2");
  }
  static constexpr std::pair<std::string_view, std::string_view> renamings[] = {
      {"generator.first", "conv_pre"},
      {"generator.last", "conv_post"},
      {"generator.stages", "ups"},
      {".upsample", ""},
      {"discriminator.periods", "mpd.discriminators"},
      {"discriminator.scales", "msd.discriminators"},
      {".layers", ".convs"},
      {".last", ".conv_post"}};
  for (const auto& [ours, theirs] : renamings) name = replaced(name, ours, theirs);
  return name;
}

// Their period discriminators are two-dimensional, with a last axis of 1.
Shape their_shape(const std::string& layer, Shape shape) {
  if (layer.starts_with("mpd.")) shape.push_back(1);
  return shape;
}

std::vector<float> take_direction(ForeignWeights& weights, const std::string& layer, const Shape& shape) {
  const char* name = weights.has(layer + ".weight")        ? ".weight"
                     : weights.has(layer + ".weight_orig") ? ".weight_orig"
                                                           : ".weight_v";
  return weights.take(layer + name, their_shape(layer, {shape[0], shape[2], shape[1]}), {0, 2, 1});
}

// A weight whose normalisation has been folded in keeps its rows' own lengths.
std::vector<float> take_lengths(ForeignWeights& weights, const std::string& layer, const Tensor& direction) {
  const Index rows = direction.size(0), columns = direction.count() / rows;
  if (!weights.has(layer + ".weight")) return weights.take(layer + ".weight_g", their_shape(layer, {rows, 1, 1}));
  std::vector<float> lengths;
  for (const float* row = direction.data(); std::ssize(lengths) < rows; row += columns)
    lengths.push_back(static_cast<float>(std::sqrt(std::inner_product(row, row + columns, row, 0.0))));
  return lengths;
}

}  // namespace

ForeignWeights published_weights(const StoredTensors& tensors) {
  return {tensors, {"a HiFi-GAN generator", plain_name, [](const std::string& name) {
                      return name.starts_with("mpd.") || name.starts_with("msd.") ? "discriminator.*"
                                                                                  : "model.* and audio.n_mels";
                    }}};
}

bool has_discriminators(const ForeignWeights& weights) {
  return weights.has("mpd.discriminators.0.conv_post.bias") || weights.has("msd.discriminators.0.conv_post.bias");
}

ColumnStatistics take_statistics(ForeignWeights& weights, Index bands) {
  if (!weights.has("mean")) return {std::vector<float>(bands, 0), std::vector<float>(bands, 1)};
  return {weights.take("mean", {bands}), weights.take("scale", {bands})};
}

void load_published(ForeignWeights& weights, const Parameters& parameters) {
  const bool has_pairs = std::ranges::any_of(parameters.entries(), [](const Parameters::Entry& entry) {
    return entry.name.find(".plain.") != std::string::npos;
  });
  Tensor direction;  // a layer declares it first
  for (const Parameters::Entry& entry : parameters.entries()) {
    if (entry.name.starts_with("generator.mel.")) continue;
    const std::string layer = their_layer(entry.name.substr(0, entry.name.rfind('.')), has_pairs);
    if (entry.name.ends_with(".direction")) {
      direction = entry.tensor;
      direction.upload<float>(take_direction(weights, layer, entry.shape));
    } else if (entry.name.ends_with(".length")) {
      entry.tensor.upload<float>(take_lengths(weights, layer, direction));
    } else {
      entry.tensor.upload<float>(weights.take(layer + (entry.is_buffer ? ".weight_u" : ".bias"), entry.shape));
    }
  }
}

}  // namespace sonant::hifigan
