#include <cmath>

#include "audio/audio_file.h"
#include "audio/mel_extractor.h"
#include "core/threads.h"
#include "io/message_of.h"
#include "io/npy.h"
#include "support/audio_files.h"
#include "support/files.h"

namespace sonant::test {
namespace {

const std::vector<std::string> presets{"nvidia", "hifigan", "tensorflowtts"};

MelDefinition defined_by(const std::vector<std::string>& overrides, const std::string& yaml = "") {
  MelDefinition definition;
  Schema schema;
  definition.declare(schema);
  Config config = yaml.empty() ? Config() : Config::from_text(yaml, "a.yaml");
  config.apply_overrides(overrides);
  schema.read(config);
  return definition;
}

std::string refusal(const std::vector<std::string>& overrides) {
  return message_of<UsageError>([&] { defined_by(overrides); });
}

TEST(MelDefinition, ThePresetGivesTheBandLimitsUnlessTheyAreSet) {
  EXPECT_EQ(defined_by({}).text(),
            "preset nvidia, sample_rate 22050, fft_size 1024, window 1024, hop 256, n_mels 80, min_hz 0, max_hz 8000");
  EXPECT_CONTAINS(defined_by({"audio.preset=tensorflowtts"}).text(), "min_hz 80, max_hz 7600");
  EXPECT_CONTAINS(defined_by({"audio.preset=tensorflowtts", "audio.min_hz=0"}).text(), "min_hz 0, max_hz 7600");
  EXPECT_EQ(defined_by({"audio.sample_rate=8000"}).max_hz, 4000);
  EXPECT_EQ(MelDefinition{}, defined_by({"audio.max_hz=8000"}));
  EXPECT_NE(MelDefinition{}, defined_by({"audio.preset=hifigan"}));
}

TEST(MelDefinition, TheRateOrTheBandsMayChangeAlone) {
  for (const std::string& preset : presets) {
    for (const char* change : {"sample_rate=8000", "sample_rate=16000", "sample_rate=48000", "n_mels=20"}) {
      const MelDefinition definition = defined_by({"audio.preset=" + preset, std::string("audio.") + change});
      const std::vector<float> mel = MelExtractor(definition).mel_of(noise_like(2000, 1));
      EXPECT_EQ(std::ssize(mel), definition.frames_for(2000) * definition.n_mels);
      EXPECT_THAT(mel, testing::Each(testing::Gt(definition.silence() + 1))) << definition.text();
    }
  }
}

TEST(MelDefinition, RefusesValuesThatDoNotFitTogether) {
  EXPECT_CONTAINS(refusal({"audio.hop=1025"}), "audio.hop (1025) is larger than audio.window (1024)");
  EXPECT_CONTAINS(refusal({"audio.window=1200"}), "set audio.fft_size to 2048");
  EXPECT_CONTAINS(refusal({"audio.fft_size=1200"}), "not a power of two");
  EXPECT_CONTAINS(refusal({"audio.max_hz=12000"}), "lower it to 11025");
  EXPECT_CONTAINS(refusal({"audio.min_hz=8000"}), "not below audio.max_hz (8000)");
  EXPECT_CONTAINS(refusal({"audio.n_mels=500"}), "band 1 of audio.n_mels (500) holds no bin");
}

TEST(MelDefinition, ReadsBackItsYaml) {
  const MelDefinition definition{MelPreset::tensorflowtts, 24000, 2048, 1200, 300, 40, 12.5};
  EXPECT_CONTAINS(definition.to_yaml(), "max_hz: 7600");
  EXPECT_EQ(defined_by({}, definition.to_yaml()), definition);
}

TEST(MelExtractor, MatchesTheReferences) {
  SKIP_WITHOUT_TEST_DATA();
  const MonoAudio audio = read_mono(test_data() / "reference/LJ001-0002.flac");
  for (const std::string& preset : presets) {
    const MelDefinition definition = defined_by({"audio.preset=" + preset});
    const NpyFile reference(test_data() / ("reference/LJ001-0002.mel-" + preset + ".npy"));
    EXPECT_THAT(reference.shape(), testing::ElementsAre(definition.frames_for(std::ssize(audio.samples)), 80));
    EXPECT_THAT(MelExtractor(definition).mel_of(audio.samples),
                testing::Pointwise(testing::FloatNear(1e-3), reference.floats()))
        << preset;
  }
}

TEST(MelExtractor, TakesSignalsOfAnyLength) {
  for (const std::string& preset : presets) {
    const MelDefinition definition = defined_by({"audio.preset=" + preset});
    const MelExtractor extractor(definition);
    EXPECT_TRUE(extractor.mel_of({}).empty());
    for (const Index samples : {1, 2, 255, 256, 511, 512}) {
      const Index frames = preset == "hifigan" ? std::max<Index>(samples / 256, 1) : 1 + samples / 256;
      EXPECT_EQ(definition.frames_for(samples), frames);
      EXPECT_THAT(extractor.mel_of(std::vector<float>(samples)),
                  testing::Pointwise(testing::FloatNear(1e-5), std::vector<float>(frames * 80, definition.silence())));
    }
  }
}

TEST(MelExtractor, CentresAShortWindowInTheTransform) {
  for (const auto& [preset, centre] : {std::pair(MelPreset::nvidia, 2000), std::pair(MelPreset::hifigan, 2100)}) {
    std::vector<float> click(4000);
    click[centre] = 1;
    const std::vector<float> mel = MelExtractor({preset, 16000, 1024, 800, 200}).mel_of(click);
    // One hop from its middle, the window is at half height.
    EXPECT_NEAR(mel[10 * 80] - mel[9 * 80], std::log(2), 1e-4);
    EXPECT_NEAR(mel[10 * 80] - mel[11 * 80], std::log(2), 1e-4);
  }
}

TEST(MelExtractor, ServesManyThreads) {
  const MelExtractor extractor(MelDefinition{});
  const std::vector<float> speech = speech_like(40'000, 22050, 1), expected = extractor.mel_of(speech);
  parallel_items(16, [&](Index) { EXPECT_EQ(extractor.mel_of(speech), expected); });
}

}  // namespace
}  // namespace sonant::test
