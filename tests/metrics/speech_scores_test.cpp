#include "metrics/speech_scores.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "audio/resampler.h"
#include "core/error.h"
#include "support/audio_files.h"
#include "support/files.h"

namespace sonant {
namespace {

using namespace test;

void expect_near(const std::optional<SpeechScores>& found, const SpeechScores& wanted, double tolerance) {
  ASSERT_TRUE(found);
  EXPECT_NEAR(found->stoi, wanted.stoi, tolerance);
  EXPECT_NEAR(found->estoi, wanted.estoi, tolerance);
  EXPECT_NEAR(found->si_sdr, wanted.si_sdr, tolerance);
  EXPECT_NEAR(found->seg_snr, wanted.seg_snr, tolerance);
}

std::vector<float> with_noise(std::vector<float> signal, float gain) {
  const std::vector<float> noise = noise_like(std::ssize(signal), 2);
  for (std::size_t sample = 0; sample < signal.size(); ++sample) signal[sample] += gain * noise[sample];
  return signal;
}

TEST(SpeechScores, AgreeWithTheReference) {
  SKIP_WITHOUT_TEST_DATA();
  const TemporaryFolder folder;
  const auto root = unpack_corpus("enhance", folder.path());
  std::string table = read_bytes(test_data() / "reference/noisy_scores.csv");
  std::ranges::replace(table, ',', ' ');
  std::istringstream rows(table.substr(table.find('\n')));
  int files = 0;
  SpeechScores wanted;
  for (std::string name; rows >> name >> wanted.stoi >> wanted.estoi >> wanted.si_sdr >> wanted.seg_snr; ++files) {
    SCOPED_TRACE(name);
    const SoundFile clean = read_audio(root / "test_clean_speech" / (name.substr(0, name.find('_')) + ".flac"));
    const SoundFile noisy = read_audio(root / "test_noisy_speech" / (name + ".flac"));
    expect_near(score_speech(clean.samples, noisy.samples, clean.rate), wanted, 1e-3);
  }
  EXPECT_EQ(files, 24);
}

TEST(SpeechScores, HardlyDependOnTheRate) {
  const std::vector<float> clean = speech_like(16000, 16000, 1), noisy = with_noise(clean, 1);
  const SpeechScores wanted = score_speech(clean, noisy, 16000).value();
  EXPECT_GT(wanted.stoi, score_speech(clean, with_noise(clean, 3), 16000).value().stoi);
  for (const Index rate : {10000, 22050, 48000}) {
    const SpeechScores found = score_speech(resample(clean, 16000, rate), resample(noisy, 16000, rate), rate).value();
    EXPECT_NEAR(found.stoi, wanted.stoi, 2e-3) << rate;
    EXPECT_NEAR(found.estoi, wanted.estoi, 2e-3) << rate;
  }
}

TEST(SpeechScores, AreFiniteAtTheExtremes) {
  const std::vector<float> clean = speech_like(8000, 16000, 1);
  expect_near(score_speech(clean, clean, 16000), {1, 1, 100, 35}, 1e-6);
  expect_near(score_speech(clean, std::vector<float>(8000), 16000), {0, 0, -100, 0}, 1e-6);
  expect_near(score_speech(clean, with_noise(clean, NAN), 16000), {0, 0, -100, -10}, 0);
}

TEST(SpeechScores, NeedEnoughSpeechInTheReference) {
  EXPECT_FALSE(score_speech(std::vector<float>(16000), noise_like(16000, 1), 16000));
  for (const Index samples : {0, 1, 3200}) {
    EXPECT_FALSE(score_speech(speech_like(samples, 16000, 1), noise_like(samples, 1), 16000));
  }
  EXPECT_THROW(score_speech(noise_like(16000, 1), noise_like(16001, 1), 16000), Error);
}

TEST(MeanScores, PassOverWhatCouldNotBeScored) {
  MeanScores scores;
  scores.add(std::nullopt);
  EXPECT_FALSE(scores.mean());
  scores.add(SpeechScores{1, 0.5, 10, 4});
  scores.add(SpeechScores{0.5, 0, -2, 2});
  expect_near(scores.mean(), {0.75, 0.25, 4, 3}, 0);
  EXPECT_EQ(scores.scored(), 2);
}

}  // namespace
}  // namespace sonant
