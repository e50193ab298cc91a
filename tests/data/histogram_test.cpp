#include "data/histogram.h"

#include <gmock/gmock.h>

namespace sonant {
namespace {

TEST(Histogram, HasRoundLimitsAndProportionalBars) {
  EXPECT_EQ(histogram_text(std::vector{0.3, 0.35, 0.39, 0.5}, "s"),
            "  0.3 - 0.4 s  ##############################  3\n"
            "  0.4 - 0.5 s                                  0\n"
            "  0.5 - 0.6 s  ##########                      1");
}

TEST(Histogram, StaysSmallWhateverTheRange) {
  EXPECT_EQ(histogram_text({}, "s"), "");
  EXPECT_THAT(histogram_text(std::vector{2.0}, "s"), testing::MatchesRegex(" +2 - 2.1 s  #+  1"));
  const std::string wide = histogram_text(std::vector{1.0, 199.0}, "s");
  EXPECT_EQ(std::ranges::count(wide, '\n'), 9);
  EXPECT_THAT(wide, testing::HasSubstr("180 - 200 s"));
}

}  // namespace
}  // namespace sonant
