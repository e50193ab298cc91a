#include "deepxi/gain.h"

#include <cmath>
#include <sstream>

#include "ops/elementwise.h"
#include "support/files.h"
#include "support/op_check.h"

namespace sonant::deepxi {
namespace {

SUITE_ON_EACH_DEVICE(GainTables);

std::vector<float> lsa_gains(const Tensor& logits, const Tensor& mean, const Tensor& deviation) {
  const Device device = logits.device();
  return Gain(GainRule::mmse_lsa, {}, device)(SnrUnmapping(device)(logits, mean, deviation)).values();
}

TEST_P(GainTables, AgreeWithTheReferenceValues) {
  SKIP_WITHOUT_TEST_DATA();
  std::istringstream rows(test::read_bytes(test::test_data() / "reference/gains.csv"));
  std::string row;
  std::getline(rows, row);
  int compared = 0;
  while (std::getline(rows, row)) {
    SCOPED_TRACE(row);
    std::istringstream cells(row);
    std::vector<double> values;
    for (std::string cell; std::getline(cells, cell, ',');) values.push_back(std::stod(cell));
    const double xi = values[0], gamma = values[1];
    EXPECT_NEAR(mmse_lsa(xi, gamma) / values[2], 1, 1e-7);
    EXPECT_NEAR(mmse_stsa(xi, gamma) / values[3], 1, 1e-7);
    if (std::abs(gamma / (xi + 1) - 1) > 1e-7) continue;

    const Tensor decibels = Tensor::from(std::vector{static_cast<float>(10 * std::log10(xi))}, GetParam());
    for (std::size_t gain = 0; gain < gain_names().size(); ++gain, ++compared) {
      const float found = Gain(gain_named(gain_names()[gain]), {}, GetParam())(decibels).values()[0];
      EXPECT_NEAR(found, values[2 + gain], 1e-5 * values[2 + gain]) << gain_names()[gain];
    }
    const Tensor power = noise_power(Tensor::from(std::vector{3.0F, 4.0F}, GetParam()), decibels);
    EXPECT_NEAR(power.values()[0] / (25 * values[8]), 1, 1e-5);
  }
  EXPECT_EQ(compared, 48);
}

TEST_P(GainTables, TheBinaryMaskIsAStepAndTheLimitAFloor) {
  const Tensor decibels = Tensor::from(std::vector{-50.0F, 0.0F, 1e-6F}, GetParam());
  EXPECT_EQ(Gain(GainRule::binary, {}, GetParam())(decibels).values(), (std::vector<float>{0, 0, 1}));
  EXPECT_EQ(Gain(GainRule::binary, 20, GetParam())(decibels).values(), (std::vector<float>{0.1F, 0.1F, 1}));
}

TEST_P(GainTables, TheConstrainedWienerGainGivesBackAMask) {
  const Tensor logits = test::random_tensor({4, 50}, 1, -20, 20).to(GetParam());
  const Tensor gains = Gain(GainRule::constrained_wiener, {}, GetParam())(snr_of_mask(logits));
  EXPECT_LT(test::relative_error(gains.values(), sigmoid(logits).values()), 1e-6);
}

TEST_P(GainTables, AgreeWithTheExactFormula) {
  const std::vector<float> mean{-30, -5, 12}, deviation{14, 20, 1};
  std::vector<float> logits;
  std::vector<double> expected;
  for (int step = -500; step <= 500; ++step) {
    const double score = step * 0.0113;
    for (std::size_t bin = 0; bin < mean.size(); ++bin) {
      logits.push_back(
          static_cast<float>(std::log(std::erfc(-score / std::sqrt(2)) / std::erfc(score / std::sqrt(2)))));
      const double xi = std::pow(10, (mean[bin] + deviation[bin] * score) / 10);
      expected.push_back(mmse_lsa(xi, xi + 1));
    }
  }
  const Device device = GetParam();
  const std::vector<float> gains =
      lsa_gains(Tensor::from(logits, {1001, 3}, device), Tensor::from(mean, device), Tensor::from(deviation, device));
  for (std::size_t i = 0; i < gains.size(); ++i) ASSERT_NEAR(gains[i], expected[i], 2e-5) << "logit " << logits[i];
}

TEST_P(GainTables, AreConstantBeyondTheirEnds) {
  const Device device = GetParam();
  const std::vector<float> gains =
      lsa_gains(Tensor::from(std::vector{-INFINITY, -1e30F, 1e30F, INFINITY}, {4, 1}, device),
                Tensor::zeros({1}, device), Tensor::from(std::vector{30.0F}, device));
  for (std::size_t i = 0; i < gains.size(); ++i) EXPECT_NEAR(gains[i], i < 2 ? 0 : 1, 1e-5);
}

}  // namespace
}  // namespace sonant::deepxi
