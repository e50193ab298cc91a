#include <algorithm>
#include <numeric>

#include "audio/mel_extractor.h"
#include "cli/speech_workspace.h"
#include "io/npy.h"
#include "support/op_check.h"

namespace sonant::test {
namespace {

using Align = SpeechWorkspace;

TEST_F(Align, WritesDurationsMelsAndWaveformsOfOneLength) {
  set_rows("a|A red fox.\nb|The fox, again.\nc|Hello there.\n");
  write_bytes(at("speech/valid.csv"), "d|Ten red hens.\n");
  ASSERT_TRUE(train_voice({"data.valid=valid.csv"}).is(0));
  const Outcome outcome = run({"align", "run", "--out", "aligned"});
  ASSERT_TRUE(outcome.is(0, {"wrote 4 items"}));
  EXPECT_TRUE(contains(outcome.output, "b (metadata.csv:2)  The fox, again.")) << outcome.output;
  EXPECT_EQ(files_in("aligned").size(), 3 * 4 + 3);  // with valid/ and two definitions
  EXPECT_EQ(NpyFile(at("aligned/a-durations.npy")).integers().size(), std::string("A red fox.").size() + 1);
  for (const std::string id : {"a", "b", "c", "valid/d"}) {
    std::vector<float> recording = read_audio(at("speech/wavs") / fs::path(id + ".wav").filename()).samples;
    const Index frames = 1 + std::ssize(recording) / hop;
    const std::vector<Index> durations = NpyFile(at("aligned/" + id + "-durations.npy")).integers();
    EXPECT_EQ(std::reduce(durations.begin(), durations.end()), frames) << id;
    EXPECT_GE(std::ranges::min(durations), 0) << id;
    EXPECT_EQ(NpyFile(at("aligned/" + id + "-mel.npy")).shape(), (std::vector{frames, bands})) << id;
    recording.resize(frames * hop);
    EXPECT_TRUE(read_audio(at("aligned/" + id + ".wav")).samples == recording) << id;
  }
  for (const char* line : {"preset: nvidia", "sample_rate: 16000", "hop: 400", "n_mels: 20", "max_hz: 8000"})
    EXPECT_TRUE(contains(text_of("aligned/features.yaml"), line)) << line;
}

TEST_F(Align, TrimmedWaveformsAreInStepWithTheMelsThatWereLearned) {
  std::vector<float> padded(rate / 2);
  for (const float sample : noise_like(rate, 1)) padded.push_back(sample);
  padded.resize(2 * rate);
  write_audio(at("speech/wavs/a.wav"), padded, rate);
  write_bytes(at("speech/metadata.csv"), "a|A red fox.\n");
  write_bytes(at("speech/valid.csv"), "b|A red fox.\n");
  ASSERT_TRUE(train_voice({"data.trim_db=30", "data.valid=valid.csv"}).is(0));
  ASSERT_TRUE(run({"align", "run", "--out", "aligned"}).is(0));
  const std::vector<float> waveform = read_audio(at("aligned/a.wav")).samples;
  const Index frames = NpyFile(at("aligned/a-mel.npy")).shape()[0];
  EXPECT_EQ(waveform.size(), frames * hop);
  EXPECT_LT(waveform.size(), 1.25 * rate);

  // The model's statistics are those of its one training mel, which a shift of the waveform would change.
  const MelDefinition definition{.sample_rate = rate, .fft_size = 512, .window = 512, .hop = hop, .n_mels = bands};
  const std::vector<float> mel = MelExtractor(definition).mel_of(waveform);
  std::vector<float> mean(bands);
  for (Index cell = 0; cell < frames * bands; ++cell) mean[cell % bands] += mel[cell] / static_cast<float>(frames);
  EXPECT_LT(relative_error(mean, tensors_of("run/model.safetensors").at("mel.mean")), 1e-5);
}

TEST_F(Align, KeepsTheSplitsApart) {
  set_rows("a|A red fox.\nb|The fox, again.\n");
  write_bytes(at("speech/third.csv"), "c|A fox.\n");
  write_bytes(at("speech/fourth.csv"), "d|The red fox.\n");
  ASSERT_TRUE(train_voice({"data.valid=third.csv", "data.test=fourth.csv"}).is(0));
  const Words command{"align", "run", "--out", "aligned"};
  for (int repeat = 0; repeat < 2; ++repeat)
    ASSERT_TRUE(run(command).is(0, {"2 for training, 1 in valid/ and 1 in test/"}));
  EXPECT_EQ(files_in("aligned/valid"), (Words{"c-durations.npy", "c-mel.npy", "c.wav", "features.yaml"}));
  EXPECT_EQ(files_in("aligned/test"), (Words{"d-durations.npy", "d-mel.npy", "d.wav", "features.yaml"}));

  const Words swapped = command + Words{"data.valid=fourth.csv", "data.test=third.csv"};
  EXPECT_TRUE(run(swapped).is(2, {"c-mel.npy", "not of this split", "--force"}));
  ASSERT_TRUE(run(swapped + Words{"--force"}).is(0));
  EXPECT_EQ(files_in("aligned/valid"), (Words{"d-durations.npy", "d-mel.npy", "d.wav", "features.yaml"}));

  write_bytes(at("aligned/a-durations.npy"), "corrected by hand");
  EXPECT_TRUE(run(swapped).is(2, {"a-durations.npy has changed"}));
  EXPECT_EQ(text_of("aligned/a-durations.npy"), "corrected by hand");
}

TEST_F(Align, NeverWritesOnTopOfTheCorpus) {
  ASSERT_TRUE(train_voice().is(0));
  const Words before = files_in("speech");
  fs::create_directory_symlink(at("speech/wavs"), at("link"));
  for (const char* out : {"speech/wavs", "link", "speech", "speech/new/../wavs", "speech/new/.."})
    EXPECT_TRUE(run({"align", "run", "--out", out}).is(2, {"give another --out"})) << out;
  EXPECT_TRUE(run({"align", "run", "--out", "voice.yaml"}).is(2, {"--out needs a directory"}));
  EXPECT_EQ(files_in("speech"), before);
}

}  // namespace
}  // namespace sonant::test
