#include "hifigan/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sonant::hifigan {
namespace {

constexpr Index most_stages = 6, most_periods = 12, narrowest_discriminator = 128;

void complete(GeneratorSettings& generator) {
  if (generator.channels == 0)
    generator.channels = generator.size == Size::v1 ? 512 : generator.size == Size::v2 ? 128 : 256;
  if (generator.strides.empty())
    generator.strides = generator.size == Size::v3 ? std::vector<Index>{8, 8, 4} : std::vector<Index>{8, 8, 2, 2};
  if (!generator.upsampling_taps.empty()) return;
  for (const Index stride : generator.strides) generator.upsampling_taps.push_back(2 * stride + stride % 2);
}

// Such as 8, 5, 5 for 200.
std::vector<Index> strides_for(Index hop) {
  std::vector<Index> strides;
  for (Index factor = 8; factor > 1; --factor) {
    for (; hop % factor == 0; hop /= factor) strides.push_back(factor);
  }
  if (hop > 1) strides.insert(strides.begin(), hop);
  return strides;
}

std::string fault_of(const GeneratorSettings& generator, Index hop) {
  const Index stages = std::ssize(generator.strides);
  if (stages > most_stages) return fmt::format("model.strides has {} numbers; give at most {}", stages, most_stages);
  Index product = generator.stft_hop;
  for (const Index stride : generator.strides) product *= stride;
  if (product != hop) {
    return fmt::format("model.strides ([{}]){} multiply to {}, but audio.hop is {}; give strides such as [{}]{}",
                       fmt::join(generator.strides, ", "), generator.stft_hop > 1 ? " and model.stft_hop" : "", product,
                       hop, fmt::join(strides_for(hop), ", "), generator.stft_hop > 1 ? ", with model.stft_hop=1" : "");
  }
  if (!std::ranges::equal(generator.upsampling_taps, generator.strides, std::greater_equal())) {
    return fmt::format(
        "model.upsampling_taps ([{}]) needs a number for each of model.strides ([{}]), and none smaller; leave it out "
        "to have them chosen",
        fmt::join(generator.upsampling_taps, ", "), fmt::join(generator.strides, ", "));
  }
  if (generator.channels % (1 << stages) == 0) return "";
  return fmt::format("model.channels ({}) cannot be halved once for each of the {} strides; use {}", generator.channels,
                     stages, round_up(generator.channels, 1 << stages));
}

void declare_generator(Schema& schema, GeneratorSettings& generator, const MelDefinition& mel) {
  schema
      .add("model.size", generator.size, {{"v1", Size::v1}, {"v2", Size::v2}, {"v3", Size::v3}},
           "The paper's generator. v2 is v1 with fewer channels; v3 also has fewer and lighter residual blocks.")
      .fixed();
  schema
      .add("model.channels", generator.channels,
           "Before the first stride; each halves them. 0 takes the size's: 512, 128 or 256.")
      .at_least(0)
      .at_most(2048)
      .fixed();
  schema
      .add("model.strides", generator.strides,
           "They multiply to `audio.hop`. Empty takes the size's: [8, 8, 2, 2], or [8, 8, 4] for v3.")
      .at_least(2)
      .at_most(64)
      .fixed();
  schema
      .add("model.upsampling_taps", generator.upsampling_taps,
           "For each stride. Empty takes twice the stride, plus one if it is odd.")
      .at_least(2)
      .at_most(256)
      .fixed();
  schema
      .add("model.stft_hop", generator.stft_hop,
           "Above 1, an inverse STFT with this hop ends the generator, and counts as its last stride.")
      .at_least(1)
      .at_most(1024)
      .fixed();
  schema.add_rule(
      {"model.strides", "model.stft_hop", "audio.hop", "model.upsampling_taps", "model.channels", "model.size"}, [&] {
        complete(generator);
        return fault_of(generator, mel.hop);
      });
}

void declare_discriminator(Schema& schema, DiscriminatorSettings& discriminator) {
  schema
      .add("discriminator.periods", discriminator.periods,
           "One discriminator for each. With none, and no scales, the spectral losses alone train the generator.")
      .at_least(1)
      .at_most(100)
      .inherited();
  schema
      .add("discriminator.scales", discriminator.scales,
           "How many hear the waveform whole, each at half the rate of the one before.")
      .at_least(0)
      .at_most(6)
      .inherited();
  schema.add("discriminator.channels", discriminator.channels, "Of their widest layers: a multiple of 128.")
      .at_least(narrowest_discriminator)
      .at_most(2048)
      .inherited();
  schema.add_rule({"discriminator.channels"}, [&]() -> std::string {
    if (discriminator.channels % narrowest_discriminator == 0) return "";
    return fmt::format("discriminator.channels ({}) is not a multiple of {}; use {}", discriminator.channels,
                       narrowest_discriminator, round_up(discriminator.channels, narrowest_discriminator));
  });
  schema.add_rule({"discriminator.periods"}, [&]() -> std::string {
    const std::vector<Index>& periods = discriminator.periods;
    if (std::ssize(periods) <= most_periods && std::set(periods.begin(), periods.end()).size() == periods.size())
      return "";
    return fmt::format("discriminator.periods repeats a number, or has more than {}; give each once", most_periods);
  });
}

}  // namespace

std::vector<BlockShape> GeneratorSettings::blocks() const {
  if (size == Size::v3) return {{3, {1, 2}}, {5, {2, 6}}, {7, {3, 12}}};
  return {{3, {1, 3, 5}}, {7, {1, 3, 5}}, {11, {1, 3, 5}}};
}

void Settings::declare(Schema& schema) {
  corpus.declare(schema);
  schema.add("data.min_seconds", min_seconds, "Recordings that are shorter are left out.").above(0);
  schema
      .add("data.segment_frames", segment_frames,
           "The length of the random segments that are trained on. A shorter clip is padded with silence.")
      .at_least(1)
      .at_most(4096);
  mel.declare(schema);
  declare_generator(schema, generator, mel);
  declare_discriminator(schema, discriminator);
  schema.add("loss.mel_weight", loss.mel_weight, "Of the absolute error between log mels.").at_least(0);
  schema
      .add("loss.feature_weight", loss.feature_weight, "Of the difference between the discriminators' inner features.")
      .at_least(0);
  schema
      .add("loss.spectral_weight", loss.spectral_weight,
           "Of the error between spectra at three resolutions, in steps without discriminators.")
      .at_least(0);
  schema
      .add("loss.spectral_steps", loss.spectral_steps,
           "How many steps are taken with the mel and spectral losses alone, before the discriminators join.")
      .at_least(0);
}

}  // namespace sonant::hifigan
