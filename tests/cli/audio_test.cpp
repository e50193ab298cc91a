#include <nlohmann/json.hpp>
#include <sndfile.h>

#include <cmath>

#include "cli/workspace.h"

namespace sonant::test {
namespace {

using Audio = Workspace;

const fs::path speech = "corpus/train_clean_speech";

TEST_F(Audio, OtherRatesAndStereoAreRepairedAndCounted) {
  for (int file = 0; file < 5; ++file)
    write_audio(at(speech / ("high" + std::to_string(file) + ".wav")), speech_like(24'000, 48'000, 50 + file), 48'000);
  write_audio(at(speech / "low.wav"), speech_like(4000, 8000, 60), 8000);
  write_audio(at(speech / "stereo.wav"), speech_like(16'000, rate, 61), rate, 2);
  EXPECT_EQ(json_of({"validate", "tiny.yaml"}).at("warnings").size(), 7);
  EXPECT_TRUE(train().is(
      0, {"high0.wav: the recording is resampled", "48,000 Hz", "5 in all", "low.wav: the recording is upsampled",
          "stereo.wav: the recording is mixed down", "10 speech files (5.3 s)"}));
}

TEST_F(Audio, EveryBrokenFileIsNamedAndCanBeSkipped) {
  write_bytes(at(speech / "cut.wav"), text_of(speech / "s1.wav").substr(0, 9000));
  write_bytes(at(speech / "empty.wav"), "");
  write_audio(at(speech / "nan.wav"), std::vector<float>(clip_samples, NAN), rate, 1, SF_FORMAT_WAV | SF_FORMAT_FLOAT);
  write_bytes(at(speech / "text.wav"), "These words are not a recording, whatever their name says.\n");
  const Words faults{"cut.wav: the file is truncated", "empty.wav: the file is empty",
                     "nan.wav: the file holds samples that are not finite", "text.wav: the file is not audio"};
  EXPECT_TRUE(train().is(3, faults + Words{"4 errors", "data.on_error=skip"}));
  EXPECT_FALSE(fs::exists(at("run")));
  EXPECT_TRUE(train({"data.on_error=skip"}).is(0, faults + Words{"passes over 4 errors", "3 speech files"}));
  EXPECT_TRUE(run({"enhance", "run", speech, "--out", "out"}).is(3, faults));
  EXPECT_EQ(files_in("out"), (Words{"s1.wav", "s2.wav", "s3.wav"}));
  EXPECT_TRUE(run({"score", speech, speech}).is(3, faults));
}

TEST_F(Audio, TinyAndSilentClipsAreLeftOutAndALongOneIsCropped) {
  add_speech(speech / "tiny.wav", 160);
  write_audio(at(speech / "silent.wav"), std::vector<float>(rate), rate);
  add_noise(speech / "long.wav", 120 * rate);
  // 480 crops of the long file, and two of each short one.
  EXPECT_TRUE(
      train().is(0, {"tiny.wav: the recording is too short, and is left out",
                     "silent.wav: the recording is silent, and is left out", "4 speech files", "122 to an epoch"}));
}

TEST_F(Audio, MemoryRunsOutBeforeTheFirstStep) {
  add_noise(speech / "long.wav", 120 * rate);
  const Outcome outcome = run({"train", "tiny.yaml", "--out", "run", "--device", "cpu", "data.crop_seconds=120",
                               "audio.window=32", "audio.hop=16", "model.width=16384"},
                              {.limits = {{RLIMIT_AS, rlim_t{4} << 30}}});
  EXPECT_TRUE(outcome.is(1, {"out of memory with a single item"}));
  EXPECT_FALSE(fs::exists(at("run")));
}

}  // namespace
}  // namespace sonant::test
