#include <gtest/gtest.h>

#include <cmath>

#include "train/settings.h"

namespace sonant::test {
namespace {

TrainSettings settings_with(Schedule schedule) {
  return {.max_steps = 104, .learning_rate = 2, .final_rate_share = 0.25, .warmup_steps = 4, .schedule = schedule};
}

TEST(Schedule, ClimbsToTheRateThenFallsByItsFormula) {
  // A quarter of the way from the warm-up's end to the run's.
  for (const auto& [schedule, expected] : {std::pair{Schedule::constant, 2.0},
                                           {Schedule::linear, 1.625},
                                           {Schedule::cosine, 0.5 + 0.75 * (1 + std::sqrt(0.5))},
                                           {Schedule::exponential, std::sqrt(2.0)},
                                           {Schedule::inverse_sqrt, 2 * std::sqrt(4.0 / 30)}}) {
    const TrainSettings settings = settings_with(schedule);
    EXPECT_DOUBLE_EQ(settings.learning_rate_at(0), 0.5);
    EXPECT_DOUBLE_EQ(settings.learning_rate_at(3), 2);
    EXPECT_NEAR(settings.learning_rate_at(29), expected, 1e-12);
  }
}

TEST(Schedule, NoStepOfARunHasARateOfZero) {
  for (const Schedule schedule : {Schedule::linear, Schedule::cosine, Schedule::inverse_sqrt}) {
    for (const Index steps : {1, 4, 5, 1000}) {
      for (const Index warmup : {0, 4}) {
        const TrainSettings settings{.max_steps = steps, .warmup_steps = warmup, .schedule = schedule};
        for (Index step = 0; step < steps; ++step) {
          ASSERT_GT(settings.learning_rate_at(step), 0) << step << " of " << steps;
          ASSERT_LE(settings.learning_rate_at(step), settings.learning_rate);
        }
      }
    }
  }
}

}  // namespace
}  // namespace sonant::test
