#include "audio/griffin_lim.h"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>

#include "audio/mel_extractor.h"
#include "core/error.h"
#include "support/audio_files.h"
#include "support/op_check.h"

namespace sonant::test {
namespace {

std::vector<float> magnitudes_of(std::vector<float> mel, const MelDefinition& definition) {
  for (float& value : mel) value = static_cast<float>(std::exp(value * definition.to_natural_log()));
  return mel;
}

SUITE_ON_EACH_DEVICE(Resynthesis);

TEST_P(Resynthesis, HasTheMelThatItWasMadeFrom) {
  for (const MelPreset preset : {MelPreset::nvidia, MelPreset::hifigan, MelPreset::tensorflowtts}) {
    const MelDefinition definition{preset, 16000, 1024, 800, 200};
    const MelExtractor extractor(definition);
    const std::vector<float> mel = extractor.mel_of(speech_like(8000, 16000, 1));
    std::vector<float> samples = GriffinLim(definition, GetParam()).waveform_of(mel);
    ASSERT_EQ(std::ssize(samples), definition.frames_for(8000) * 200);
    samples.resize(8000);
    EXPECT_LT(relative_error(magnitudes_of(extractor.mel_of(samples), definition), magnitudes_of(mel, definition)),
              0.12)
        << definition.text();
  }
}

TEST_P(Resynthesis, IsInStepWithTheRecording) {
  const auto centre_of_energy = [](const std::vector<float>& samples) {
    double energy = 0, moment = 0;
    for (Index i = 0; i < std::ssize(samples); ++i) {
      energy += samples[i] * samples[i];
      moment += samples[i] * samples[i] * static_cast<double>(i);
    }
    return moment / energy;
  };
  std::vector<float> burst = noise_like(400, 1);
  burst.insert(burst.begin(), 1750, 0);
  burst.resize(4000);
  for (const MelPreset preset : {MelPreset::nvidia, MelPreset::hifigan}) {
    const MelDefinition definition{preset, 16000, 1024, 800, 200};
    const auto samples = GriffinLim(definition, GetParam()).waveform_of(MelExtractor(definition).mel_of(burst));
    EXPECT_NEAR(centre_of_energy(samples), centre_of_energy(burst), 20) << definition.text();
  }
}

TEST_P(Resynthesis, DependsOnTheSeedAlone) {
  const std::vector<float> mel = random_tensor({20, 80}, 1, -8, -2).values();
  const GriffinLim griffin_lim({}, GetParam());
  EXPECT_EQ(griffin_lim.waveform_of(mel, 3, 1), griffin_lim.waveform_of(mel, 3, 1));
  EXPECT_NE(griffin_lim.waveform_of(mel, 3, 1), griffin_lim.waveform_of(mel, 3, 2));
  EXPECT_LT(relative_error(griffin_lim.waveform_of(mel, 3), GriffinLim({}, cpu).waveform_of(mel, 3)), 1e-3);
}

TEST_P(Resynthesis, NeverClipsWhateverTheMel) {
  constexpr float huge = std::numeric_limits<float>::max();
  for (const MelDefinition& definition :
       {MelDefinition{}, MelDefinition{MelPreset::tensorflowtts, 8000, 256, 200, 200, 20},
        MelDefinition{MelPreset::hifigan, 16000, 512, 401, 100, 40}}) {
    const GriffinLim griffin_lim(definition, GetParam());
    for (const auto& [low, high] :
         {std::pair(-30.0F, 30.0F), {-huge, huge}, {huge, huge}, {-huge, -huge}, {NAN, NAN}}) {
      for (const Index frames : {0, 1, 12}) {
        const auto samples = griffin_lim.waveform_of(random_tensor({frames, definition.n_mels}, 1, low, high).values());
        EXPECT_EQ(std::ssize(samples), frames * definition.hop);
        EXPECT_THAT(samples, testing::Each(testing::FloatNear(0, 0.99F))) << definition.text() << ", " << low;
      }
    }
  }
}

TEST(GriffinLim, RefusesPartOfAFrame) { EXPECT_THROW(GriffinLim({}, cpu).waveform_of(std::vector<float>(81)), Error); }

}  // namespace
}  // namespace sonant::test
