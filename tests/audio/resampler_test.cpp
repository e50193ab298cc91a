#include "audio/resampler.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "support/audio_files.h"

namespace sonant {
namespace {

std::vector<float> tone(double hertz, Index samples, Index rate) {
  std::vector<float> signal(samples);
  for (Index sample = 0; sample < samples; ++sample)
    signal[sample] = std::sin(2 * std::numbers::pi * hertz * sample / rate);
  return signal;
}

TEST(Resampler, KeepsAToneWithoutDelay) {
  for (const Index rate : {8000, 22050, 48000}) {
    const std::vector<float> found = resample(tone(1000, rate / 4, rate), rate, 16000),
                             wanted = tone(1000, 4000, 16000);
    for (Index sample = 500; sample < 3500; ++sample) ASSERT_NEAR(found[sample], wanted[sample], 1e-3) << rate;
  }
}

TEST(Resampler, RemovesWhatWouldAlias) {
  const std::vector<float> found = resample(tone(9000, 12000, 48000), 48000, 16000);
  for (Index sample = 500; sample < 3500; ++sample) ASSERT_NEAR(found[sample], 0, 1e-4);
}

TEST(Resampler, GivesTheStatedLength) {
  EXPECT_EQ(resampled_length(1, 48000, 16000), 1);
  EXPECT_EQ(resampled_length(441, 44100, 16000), 160);
  for (const Index rate : {1000, 11025, 44100, 768000}) {
    for (const Index samples : {0, 1, 255, 2001}) {
      EXPECT_EQ(std::ssize(resample(test::noise_like(samples, 1), rate, 16000)),
                resampled_length(samples, rate, 16000));
    }
  }
}

TEST(Resampler, PiecesChangeNothing) {
  const std::vector<float> signal = test::noise_like(20000, 1);
  EXPECT_EQ(resample(signal, 16000, 16000), signal);
  for (const Index rate : {8000, 44100}) {
    for (const std::size_t size : {1, 160, 10000}) {
      Resampler resampler(rate, 16000);
      std::vector<float> all;
      for (std::size_t done = 0; done <= signal.size(); done += size) {
        const bool last = done == signal.size();
        const std::vector<float> piece = resampler.process(std::span(signal).subspan(done, last ? 0 : size), last);
        all.insert(all.end(), piece.begin(), piece.end());
      }
      EXPECT_EQ(all, resample(signal, rate, 16000)) << rate << " " << size;
    }
  }
}

}  // namespace
}  // namespace sonant
