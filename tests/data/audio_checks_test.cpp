#include "data/audio_checks.h"

#include <gmock/gmock.h>

namespace sonant {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class AudioChecks : public testing::Test {
 protected:
  std::string verdict() const {
    Findings findings;
    const bool usable = check_recording(recording, {.file = "a.wav"}, limits, findings);
    return (usable ? "used " : "unused ") + findings.to_text();
  }

  Recording recording{.source_rate = 16000, .source_channels = 1, .samples = 16000, .peak = 0.5F};
  AudioLimits limits{.sample_rate = 16000, .min_seconds = 1, .max_seconds = 2};
};

TEST_F(AudioChecks, AnUnreadableFileIsAnError) {
  recording = {"cut short", "half", "copy it"};
  EXPECT_EQ(verdict(), "unused error: a.wav: cut short\n  found     half\n  fix       copy it\n");
}

TEST_F(AudioChecks, RepairsAreWarnings) {
  recording.source_rate = 8000;
  EXPECT_THAT(verdict(), AllOf(StartsWith("used warning"), HasSubstr("upsampled")));
  recording.source_rate = 48000;
  recording.source_channels = 2;
  EXPECT_THAT(verdict(), AllOf(StartsWith("used warning"), HasSubstr("lower rate"), HasSubstr("mono")));
}

TEST_F(AudioChecks, LengthLimitsAreInclusive) {
  EXPECT_EQ(verdict(), "used ");
  recording.samples = 15999;
  EXPECT_THAT(verdict(), AllOf(StartsWith("unused warning"), HasSubstr("data.min_seconds")));
  recording.samples = 32001;
  EXPECT_THAT(verdict(), AllOf(StartsWith("unused warning"), HasSubstr("data.max_seconds")));
  limits.max_seconds = 0;
  EXPECT_EQ(verdict(), "used ");
}

TEST_F(AudioChecks, DitherIsSilence) {
  recording.peak = 1.0F / 32768;
  EXPECT_THAT(verdict(), AllOf(StartsWith("unused warning"), HasSubstr("silent")));
  limits.allow_silence = true;
  EXPECT_EQ(verdict(), "used ");
}

}  // namespace
}  // namespace sonant
