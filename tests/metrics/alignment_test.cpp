#include "metrics/alignment.h"

#include <gmock/gmock.h>

#include "core/error.h"

namespace sonant::test {
namespace {

using testing::ElementsAre;

Alignment along(const std::vector<Index>& path, Index tokens, Index frames_per_step = 1) {
  std::vector<float> weights(path.size() * tokens);
  for (Index step = 0; step < std::ssize(path); ++step) weights[step * tokens + path[step]] = 1;
  return {weights, std::ssize(path), tokens, frames_per_step};
}

TEST(Alignment, FocusIsTheMeanPeak) {
  const std::vector<float> weights{0.5, 0.5, 0, 1};
  EXPECT_EQ(Alignment(weights, 2, 2, 1).focus(), 0.75);
  EXPECT_THROW(Alignment(weights, 3, 2, 1), Error);
  EXPECT_THROW(Alignment(weights, 0, 2, 1), Error);
}

TEST(Alignment, DurationsSumToTheFrames) {
  const Alignment alignment = along({0, 0, 2, 3}, 4, 3);
  EXPECT_THAT(alignment.durations(12), ElementsAre(6, 0, 3, 3));
  EXPECT_THAT(alignment.durations(10), ElementsAre(6, 0, 3, 1));
  EXPECT_THAT(alignment.durations(14), ElementsAre(6, 0, 3, 5));
  EXPECT_THAT(alignment.durations(4), ElementsAre(4, 0, 0, 0));
}

TEST(Alignment, OnlyLongGapsAreSkips) {
  EXPECT_EQ(along({1, 2, 6, 8}, 12).skipped_tokens(), 0);
  EXPECT_EQ(along({0, 5, 6}, 7).skipped_tokens(), 4);
  EXPECT_EQ(along({0, 5, 6}, 7, 4).skipped_tokens(), 0);
  EXPECT_EQ(along({4, 5}, 12).skipped_tokens(), 4 + 6);
  EXPECT_EQ(along({0, 6, 2, 4, 6}, 7).skipped_tokens(), 0);
}

TEST(Alignment, OnlyLongMovesBackAreRepeats) {
  EXPECT_EQ(along({0, 1, 2, 1, 2, 3}, 4).repeated_tokens(), 0);
  EXPECT_EQ(along({0, 2, 4, 1, 3, 4, 1, 5}, 6).repeated_tokens(), 3);
}

}  // namespace
}  // namespace sonant::test
