#include "metrics/file_scores.h"

#include <gmock/gmock.h>

#include <ranges>

#include "core/error.h"
#include "metrics/delay.h"
#include "support/audio_files.h"
#include "support/files.h"

namespace sonant {
namespace {

using namespace test;

std::vector<float> add_noise(std::vector<float> signal, float gain) {
  const std::vector<float> noise = noise_like(std::ssize(signal), 3);
  for (auto [sample, added] : std::views::zip(signal, noise)) sample += gain * added;
  return signal;
}

// Keeps the length.
std::vector<float> shift(std::vector<float> signal, Index delay) {
  const std::size_t size = signal.size();
  if (delay > 0) signal.insert(signal.begin(), delay, 0.0F);
  if (delay < 0) signal.erase(signal.begin(), signal.begin() - delay);
  signal.resize(size);
  return signal;
}

void check_same_scores(const SpeechScores& actual, const SpeechScores& expected) {
  EXPECT_NEAR(actual.stoi, expected.stoi, 1e-9);
  EXPECT_NEAR(actual.estoi, expected.estoi, 1e-9);
  EXPECT_NEAR(actual.si_sdr, expected.si_sdr, 1e-9);
  EXPECT_NEAR(actual.seg_snr, expected.seg_snr, 1e-9);
}

TEST(Delay, IsFoundToTheSampleInNoise) {
  for (const Index rate : {8000, 44'100}) {
    const std::vector<float> clean = speech_like(2 * rate, rate, 1);
    for (const Index delay : {Index{0}, Index{-7}, rate / 50 + 1, -rate / 10, rate * 2 / 5})
      EXPECT_EQ(estimate_delay(clean, add_noise(shift(clean, delay), 1), rate), delay) << rate;
  }
}

TEST(Delay, IsZeroForUnrelatedOrSilentSignals) {
  const std::vector<float> clean = speech_like(16'000, 16'000, 1), silence(16'000);
  EXPECT_EQ(estimate_delay(clean, noise_like(16'000, 2), 16'000), 0);
  EXPECT_EQ(estimate_delay(clean, silence, 16'000), 0);
  EXPECT_EQ(estimate_delay(silence, clean, 16'000), 0);
  EXPECT_EQ(estimate_delay(std::span(clean).first(1), {}, 16'000), 0);
}

TEST(SpeechScorer, GivesSameScoresForAnyBlockSize) {
  for (const Index rate : {8000, 10'000, 44'100}) {
    std::vector<float> clean = speech_like(2 * rate, rate, 1);
    // The first half is silence only relative to the second.
    for (float& sample : clean | std::views::take(rate)) sample /= 200;
    const std::vector<float> noisy = add_noise(clean, 0.5F);
    for (const Index block_size : {37, 5000}) {
      SpeechScorer scorer(rate);
      for (const auto block : clean | std::views::chunk(block_size)) scorer.scan_reference(block, false);
      scorer.scan_reference({}, true);
      for (const auto [clean_block, noisy_block] :
           std::views::zip(clean | std::views::chunk(block_size), noisy | std::views::chunk(block_size)))
        scorer.add(clean_block, noisy_block, false);
      scorer.add({}, {}, true);
      check_same_scores(scorer.get_result().value(), score_speech(clean, noisy, rate).value());
    }
  }
}

TEST(FileScores, StreamsLongFilesWithSameScores) {
  constexpr Index rate = 48'000, delay = 100;
  const TemporaryFolder directory;
  std::vector<float> clean;
  for (const std::vector<float> second = speech_like(rate, rate, 1); std::ssize(clean) < 23 * rate;)
    clean.append_range(second);
  const std::vector<float> noisy = add_noise(clean, 1);
  const FileScores result = score_file_pair(write_audio(directory / "clean.wav", clean, rate),
                                            write_audio(directory / "noisy.wav", shift(noisy, -delay), rate), true);
  EXPECT_EQ(result.delay, -delay);
  check_same_scores(result.scores.value(),
                    score_speech(std::span(clean).subspan(delay), std::span(noisy).subspan(delay), rate).value());
}

TEST(FileScores, AcceptsLengthsWithinDelayAndOneFrame) {
  constexpr Index rate = 16'000, delay = 800;
  const TemporaryFolder directory;
  const fs::path clean = write_audio(directory / "clean.wav", speech_like(rate, rate, 1), rate);
  const auto score = [&](Index extra_samples) {
    const std::vector<float> late = shift(speech_like(rate + extra_samples, rate, 1), delay);
    return score_file_pair(clean, write_audio(directory / "late.wav", late, rate), true);
  };
  for (const auto& [extra_samples, cut_samples] :
       {std::pair<Index, Index>{0, 0}, {delay, 0}, {delay + 511, 511}, {-511, 511}}) {
    const FileScores result = score(extra_samples);
    EXPECT_EQ(result.cut_samples, cut_samples);
    EXPECT_EQ(result.scores.value().si_sdr, 100);
  }
  EXPECT_THROW(score(delay + 512), DataError);
  EXPECT_THROW(score(-512), DataError);
}

}  // namespace
}  // namespace sonant
