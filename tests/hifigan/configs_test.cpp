#include <gtest/gtest.h>

#include "support/source_tree.h"
#include "train/setup.h"

namespace sonant {
namespace {

std::map<std::string, std::string> mel_settings(const std::string& config) {
  std::map<std::string, std::string> values;
  const auto recipe = make_recipe(Config::from_file(test::in_source_tree("configs") / (config + ".yaml")));
  for (const Key& key : recipe->schema.keys()) {
    if (key.name().starts_with("audio.") && key.name() != "audio.standardize") values[key.name()] = key.value();
  }
  return values;
}

TEST(VocoderConfigs, FitTheirVoices) {
  EXPECT_EQ(mel_settings("hifigan_small"), mel_settings("tacotron2_small"));
  EXPECT_EQ(mel_settings("hifigan_small"), mel_settings("tacotron2_arctic"));
  EXPECT_EQ(mel_settings("hifigan_v1"), mel_settings("tacotron2_ljspeech"));
  EXPECT_EQ(mel_settings("hifigan_baker"), mel_settings("tacotron2_baker"));
  EXPECT_EQ(mel_settings("hifigan_nvidia"), mel_settings("tacotron2_nvidia"));
}

TEST(VocoderConfigs, HaveThePapersSizes) {
  const auto weights_of = [](const std::string& size) {
    const auto recipe = make_recipe(Config::from_text("{recipe: hifigan, model.size: " + size + "}", size));
    recipe->build_model();
    Index count = 0;
    for (const Parameters::Entry& entry : recipe->parameters.entries())
      count += entry.is_buffer || entry.name.ends_with(".length") ? 0 : count_of(entry.shape);
    return count / 10'000;
  };
  EXPECT_EQ(weights_of("v1"), 1392);
  EXPECT_EQ(weights_of("v2"), 92);
  EXPECT_EQ(weights_of("v3"), 146);
}

}  // namespace
}  // namespace sonant
