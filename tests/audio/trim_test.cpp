#include "audio/trim.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

namespace sonant::test {
namespace {

using Limits = std::pair<Index, Index>;

Limits kept(const std::vector<float>& samples, double threshold_db) {
  const SampleRange range = trim_silence(samples, threshold_db);
  return {range.begin, range.end};
}

TEST(Trim, KeepsTheFramesThatTouchSound) {
  std::vector<float> samples(20'000, 0.005F);  // 40 dB down
  std::fill(&samples[6000], &samples[8000], 0.5F);
  std::fill(&samples[12'000], &samples[15'000], 0.5F);
  EXPECT_EQ(kept(samples, 30), Limits(5120, 16'384));
  EXPECT_EQ(kept(samples, 60), Limits(0, 20'000));
}

TEST(Trim, IgnoresDcOffset) {
  for (const float offset : {0.0F, 0.02F, -0.3F}) {
    std::vector<float> samples(20'000, offset);
    for (Index index = 6000; index < 15'000; ++index) samples[index] += index % 3 == 0 ? 0.4F : -0.1F;
    const SampleRange range = trim_silence(samples, 60, /*ignores_dc_offset=*/true);
    EXPECT_EQ(Limits(range.begin, range.end), Limits(5120, 16'384)) << offset;
  }
}

TEST(Trim, LeavesSilentAndTinyRecordingsWhole) {
  EXPECT_EQ(kept(std::vector<float>(5000), 60), Limits(0, 5000));
  EXPECT_EQ(kept({0.5F}, 60), Limits(0, 1));
  EXPECT_EQ(kept({}, 60), Limits(0, 0));
}

}  // namespace
}  // namespace sonant::test
