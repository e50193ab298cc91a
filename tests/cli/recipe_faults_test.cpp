#include <sndfile.h>

#include <cmath>

#include "cli/sample_corpora.h"

// The faults that several recipes can meet, in each of them.
namespace sonant::test {
namespace {

// Each has a validation split, and trains on its first six recordings at least.
SUITE_ON_CORPORA(Recordings, sample_corpora({"deepxi", "tacotron2_lists", "hifigan_folder", "transducer_lists"}));

TEST_P(Recordings, AtOtherRatesOrInStereoAreRepairedAndCounted) {
  for (int file = 0; file < 4; ++file) write_audio(recording(file), speech_like(36'000, 48'000, 50 + file), 48'000);
  write_audio(recording(4), speech_like(6000, 8000, 60), 8000);
  write_audio(recording(5), speech_like(24'000, rate, 61), rate, 2);
  EXPECT_TRUE(learn().is(0, {"is resampled", "48,000 Hz", "4 in all", "is upsampled", "is mixed down"}));
}

TEST_P(Recordings, TrainAlikeInAnyLosslessContainer) {
  ASSERT_TRUE(learn().is(0));
  const Tensors expected = weights();
  const auto convert = [&](std::size_t place, const std::string& extension, int format) {
    const std::vector<float> samples = read_audio(recording(place)).samples;
    fs::remove(recording(place));
    write_audio(recording(place).replace_extension(extension), samples, rate, 1, format);
  };
  convert(0, ".wav", SF_FORMAT_WAV | SF_FORMAT_PCM_24);
  convert(1, ".wav", SF_FORMAT_WAV | SF_FORMAT_FLOAT);
  convert(2, ".flac", 0);
  convert(3, ".WAV", 0);
  for (const char* hidden : {"._u0.wav", ".DS_Store"}) write_bytes(recording(0).replace_filename(hidden), "not audio");
  ASSERT_TRUE(learn({"data.cache=fresh"}).is(0));
  EXPECT_TRUE(weights() == expected);
}

TEST_P(Recordings, ThatAreBrokenAreAllNamedAndCanBeSkipped) {
  fs::resize_file(recording(0), 9000);
  write_bytes(recording(1), "");
  write_audio(recording(2), std::vector<float>(rate, NAN), rate, 1, SF_FORMAT_WAV | SF_FORMAT_FLOAT);
  write_bytes(recording(3), "These words are not a recording, whatever their name says.\n");
  const Words faults{"u0", "is truncated", "u1", "is empty", "u2", "not finite", "u3", "is not audio", "4 errors"};
  EXPECT_TRUE(learn().is(3, faults));
  EXPECT_FALSE(fs::exists(at("run")));
  EXPECT_TRUE(learn({"data.on_error=skip"}).is(0, faults));
}

TEST_P(Recordings, ThatAreTinySilentOrLongAreLeftOutOrCropped) {
  write_audio(recording(0), speech_like(160, rate, 1), rate);
  write_audio(recording(1), std::vector<float>(rate), rate);
  write_audio(recording(2), noise_like(120 * rate, 1), rate);
  const Outcome outcome = learn();
  EXPECT_TRUE(outcome.is(0, {"u0", "too short, and is left out", "u1", "silent, and is left out"}));
  EXPECT_EQ(contains(outcome.messages, "too long, and is left out"), !GetParam().texts.empty()) << outcome.messages;
}

TEST_P(Recordings, ThatAreReplacedAreNoticedByTheCache) {
  ASSERT_TRUE(learn().is(0));
  const Tensors before = weights();
  const fs::file_time_type written = fs::last_write_time(recording(0));
  write_audio(recording(0), speech_like(12'000, rate, 99), rate);
  fs::last_write_time(recording(0), written);
  ASSERT_TRUE(learn().is(0));
  const Tensors after = weights();
  ASSERT_TRUE(learn({"data.cache=fresh"}).is(0));
  EXPECT_TRUE(after == weights() && after != before);
}

TEST_P(Recordings, InTwoSplitsAreAWarningWithBothPaths) {
  const fs::path scored = GetParam().name == "deepxi" ? at("sample/val_clean_speech/v_hum_5dB.wav") : recording(7);
  fs::copy_file(scored, recording(0), fs::copy_options::overwrite_existing);
  EXPECT_TRUE(check().is(0, {"the same recording is in training", scored.filename(), "u0.wav"}));
}

TEST_P(Recordings, AreNotFramedWithAHopAboveTheWindow) {
  EXPECT_TRUE(check({"audio.hop=600"}).is(2, {"600", "larger than audio.window", "512"}));
}

SUITE_ON_CORPORA(Transcripts, sample_corpora({"tacotron2_lists", "transducer_lists"}));

TEST_P(Transcripts, ThatAreFaultyAreAllNamedByLineAndId) {
  std::string too_long;
  while (too_long.size() < 400) too_long += "red ";
  write_bytes(
      at("sample/train.txt"),
      "wavs/u0.wav|\"A fox\nwavs/u1.wav|\nwavs/u2.wav|...\nwavs/u0.wav|Again\nwavs/lost.wav|A hen\nwavs/u3.wav|" +
          too_long + "\nwavs/u4.wav|A cat\n");
  EXPECT_TRUE(check().is(
      3, {"train.txt:2: u1: ", "train.txt:3: u2: ", "train.txt:4: u0: the id is used twice",
          "train.txt:5: lost: the audio file is missing", "train.txt:6: u3: the text cannot fit", "5 errors"}));
}

TEST_P(Transcripts, NeverRunACommandOrLeadOutOfAFolder) {
  write_bytes(at("sample/train/wav.scp"),
              "a touch ran |\n../x wavs/u1.wav\nb wavs/u2.wav\nc wavs/u3.wav\nd wavs/u4.wav\n");
  write_bytes(at("sample/train/text"), "a A fox\n../x A hen\nb A cat\nc A dog\nd A bee\n");
  EXPECT_TRUE(learn({"data.format=kaldi"})
                  .is(3, {"wav.scp:1: a: the entry is a command", "../x: the id cannot be a file's name"}));
  EXPECT_FALSE(fs::exists(at("ran")));
}

}  // namespace
}  // namespace sonant::test
