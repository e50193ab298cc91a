#include "metrics/mel_distance.h"

#include <cmath>
#include <numbers>

#include "core/error.h"
#include "support/op_check.h"

namespace sonant::test {
namespace {

// One frame for each height, of a cosine across the bands.
std::vector<float> ripples(const std::vector<double>& heights, int order, int bands) {
  std::vector<float> mel;
  for (const double height : heights) {
    for (int band = 0; band < bands; ++band) {
      mel.push_back(static_cast<float>(height * std::cos(std::numbers::pi * order * (band + 0.5) / bands)));
    }
  }
  return mel;
}

// The root mean square, in dB, of a ripple that is one neper high.
constexpr double unit = 20 / std::numbers::ln10 / std::numbers::sqrt2;

TEST(MelDistance, IsTheDifferenceOfSmoothedSpectraInDecibels) {
  const auto from_flat = [](int order, int bands, double to_natural_log) {
    return compute_mel_distance(ripples({0, 0, 0}, 1, bands), ripples({1, 1}, order, bands), bands, to_natural_log);
  };
  EXPECT_NEAR(from_flat(1, 80, 1), unit, 1e-4);
  EXPECT_NEAR(from_flat(13, 80, std::numbers::ln10), unit * std::numbers::ln10, 1e-4);
  EXPECT_NEAR(from_flat(7, 8, 1), unit, 1e-4);
  EXPECT_NEAR(from_flat(0, 80, 1), 0, 1e-4);
  EXPECT_NEAR(from_flat(14, 80, 1), 0, 1e-4);
}

TEST(MelDistance, ForgivesTimingButNotContent) {
  const auto between = [](const std::vector<double>& first, const std::vector<double>& second) {
    return compute_mel_distance(ripples(first, 2, 20), ripples(second, 2, 20), 20, 1) / unit;
  };
  EXPECT_NEAR(between({1, 5, 5, 5, 2}, {1, 1, 5, 2, 2, 2}), 0, 1e-5);
  EXPECT_NEAR(between({1, 5, 2}, {1, 2}), 4.0 / 5, 1e-5);
  EXPECT_NEAR(between({1, 2}, {1, 5, 2}), 4.0 / 5, 1e-5);
  EXPECT_FALSE(std::isfinite(between({1, NAN, 2}, {1, 2})));
  EXPECT_FALSE(std::isfinite(between({1, 2}, {1, NAN, 2})));
  EXPECT_THROW(between({}, {1}), Error);
}

// The inputs were measured on tacotron2_small. The voice of 50 steps has the lowest mel distance.
TEST(VoiceError, RanksVoicesThatFollowTextFirst) {
  const double after_50_steps = compute_voice_error(4.715, 4.728, 0.116);
  const double forced_diagonal = compute_voice_error(5.705, 5.741, 0.795);
  const double after_600_steps = compute_voice_error(5.717, 5.801, 0.604);
  const double after_1500_steps = compute_voice_error(5.384, 5.864, 0.712);
  EXPECT_GT(after_50_steps, forced_diagonal);
  EXPECT_GT(forced_diagonal, after_600_steps);
  EXPECT_GT(after_600_steps, after_1500_steps);
}

}  // namespace
}  // namespace sonant::test
