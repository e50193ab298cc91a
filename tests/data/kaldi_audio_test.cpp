#include <fmt/core.h>

#include <ranges>

#include "corpus_folder.h"
#include "data/utterance_audio.h"
#include "support/audio_files.h"

namespace sonant {
namespace {

using test::Strings;

constexpr Index rate = 8000;

class KaldiAudio : public testing::Test {
 protected:
  // Checks that the cache and the waveform reader both give `expected` for the training utterances.
  void check_samples(const std::vector<std::vector<float>>& expected) {
    corpus.read({.format = CorpusFormat::kaldi});
    ASSERT_EQ(corpus.errors(), Strings());
    ASSERT_EQ(corpus.corpus.train.size(), expected.size());
    AudioCache cache(corpus.folder / "cache", {"waveform", rate}, CacheUse::fill);
    const std::vector<Recording> recordings = load_audio(corpus.corpus.train, cache);
    const WaveformReader reader(rate);
    for (const auto& [utterance, recording, samples] : std::views::zip(corpus.corpus.train, recordings, expected)) {
      EXPECT_TRUE(std::ranges::equal(recording.features, samples)) << utterance.id << ' ' << recording.problem;
      EXPECT_TRUE(reader.read(utterance) == samples) << utterance.id;
    }
  }

  test::CorpusFolder corpus;
  const std::vector<float> first = test::noise_like(rate, 1), second = test::noise_like(rate, 2);
};

TEST_F(KaldiAudio, SegmentSelectsItsChannelAndMayOvershoot) {
  std::vector<float> stereo;
  for (const auto [left, right] : std::views::zip(first, second)) stereo.insert(stereo.end(), {left, right});
  test::write_audio(corpus.root / "call.wav", stereo, rate, 2);
  corpus.write("wav.scp", "call call.wav\n");
  corpus.write("segments", "a call 0 1 0\nb call 0.5 1.4 1\n");
  corpus.write("text", "a ONE\nb TWO\n");
  check_samples({first, {second.begin() + rate / 2, second.end()}});
}

TEST_F(KaldiAudio, ArchiveEntriesAreRead) {
  const std::string start = "a " + encode_wav(first, rate) + "b ";
  corpus.write("audio.ark", start + encode_wav(second, rate));
  corpus.write("wav.scp", fmt::format("a audio.ark:2\nb audio.ark:{}\n", start.size()));
  corpus.write("text", "a ONE\nb TWO\n");
  check_samples({first, second});
}

TEST_F(KaldiAudio, PathMayBeRelativeToTheWorkingDirectory) {
  test::write_audio(corpus.folder / "recipe/downloads/a.wav", first, rate);
  corpus.write("wav.scp", "a downloads/a.wav\n");
  corpus.write("text", "a ONE\n");
  const fs::path original_directory = fs::current_path();
  fs::current_path(corpus.folder / "recipe");
  check_samples({first});
  fs::current_path(original_directory);
}

TEST_F(KaldiAudio, UnreadableRecordingIsNamedByItsPath) {
  corpus.write("audio/memo.m4a", "not a known container");
  corpus.write("wav.scp", "a audio/memo.m4a\n");
  corpus.write("text", "a ONE\n");
  corpus.read({.format = CorpusFormat::kaldi});
  AudioCache cache(corpus.folder / "cache", {"waveform", rate}, CacheUse::read_only);
  EXPECT_CONTAINS(load_audio(corpus.corpus.train, cache).at(0).detail, "audio/memo.m4a");
}

TEST_F(KaldiAudio, InvalidChannelAndRecordingWithoutSegmentAreReported) {
  corpus.write("a.wav", "");
  corpus.write("wav.scp", "used a.wav\nunused a.wav\n");
  corpus.write("segments", "a used 0 1\nb used 0 1 left\n");
  corpus.write("text", "a ONE\nb TWO\n");
  corpus.read({.format = CorpusFormat::kaldi});
  EXPECT_EQ(corpus.errors(), Strings{"segments:2 b: the segment is not a stretch of a recording"});
  EXPECT_EQ(corpus.warnings(), Strings{"wav.scp:2 unused: the recording has no segment, and is left out"});
}

}  // namespace
}  // namespace sonant
