#include <gtest/gtest.h>

#include <cmath>

#include "core/fast_math.h"
#include "core/random.h"
#include "core/wording.h"

namespace sonant {
namespace {

TEST(FastMath, AgreesWithTheStandardLibrary) {
  for (int step = -8000; step <= 8000; ++step) {
    const float x = static_cast<float>(step) / 100;
    const double exact = x;
    EXPECT_NEAR(fast::exp(x) / std::exp(exact), 1, 5e-7) << x;
    EXPECT_NEAR(fast::log(std::exp(x)), std::log(static_cast<double>(std::exp(x))), 2e-7 * (1 + std::abs(x))) << x;
    EXPECT_NEAR(fast::sigmoid(x), 1 / (1 + std::exp(-exact)), 2e-7) << x;
    EXPECT_NEAR(fast::softplus(x), std::log1p(std::exp(exact)), 2e-7 * (1 + std::abs(x))) << x;
    EXPECT_NEAR(fast::normal_cdf(x), std::erfc(-exact / std::sqrt(2.0)) / 2, 5e-7) << x;
  }
}

TEST(FastMath, SaturatesButPassesNaNOn) {
  EXPECT_NEAR(fast::sigmoid(-1e30F), 0, 1e-30);
  EXPECT_EQ(fast::sigmoid(1e30F), 1);
  for (const auto function : {fast::exp, fast::log, fast::sigmoid, fast::softplus, fast::relu, fast::normal_cdf}) {
    EXPECT_TRUE(std::isnan(function(NAN)));
  }
  EXPECT_FALSE(fast::is_finite(fast::log(INFINITY)));
}

TEST(Bf16, RoundsToNearestEvenAndKeepsNaN) {
  EXPECT_EQ(static_cast<float>(Bf16(1 + 0x1p-8F)), 1);
  EXPECT_EQ(static_cast<float>(Bf16(1 + 0x3p-8F)), 1 + 0x1p-6F);
  EXPECT_TRUE(std::isnan(static_cast<float>(Bf16(float_from_bits(0xffffffff)))));
}

// Runs are reproducible from their seed only while these stay the same.
TEST(Random, ForksAreStableAndIndependent) {
  EXPECT_EQ(Random(0).bits(), 9669442505924063346U);
  double sum = 0, products = 0;
  for (Index place = 0; place < 10'000; ++place) {
    const double draw = Random(1).fork(place).uniform(-1, 1);
    sum += draw;
    products += draw * Random(1).fork(place + 1).uniform(-1, 1);
  }
  EXPECT_NEAR(sum / 10'000, 0, 0.02);
  EXPECT_NEAR(products / 10'000, 0, 0.02);
}

TEST(Wording, CountsAndDurations) {
  EXPECT_EQ(counted(1, "file"), "1 file");
  EXPECT_EQ(counted(1'002'003, "file"), "1,002,003 files");
  EXPECT_EQ(duration_text(0.25), "0.25 s");
  EXPECT_EQ(duration_text(59.7), "1 min 0 s");
  EXPECT_EQ(duration_text(7800), "2 h 10 min");
}

}  // namespace
}  // namespace sonant
