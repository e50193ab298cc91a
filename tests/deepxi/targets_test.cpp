#include "deepxi/targets.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

#include "support/op_check.h"

namespace sonant::deepxi {
namespace {

using test::random_tensor;
using Inputs = std::vector<Tensor>;

SUITE_ON_EACH_DEVICE(Targets);

std::complex<double> bin_of(const Tensor& spectra, Index bin) {
  return {spectra.data()[2 * bin], spectra.data()[2 * bin + 1]};
}

TEST_P(Targets, AMixHasItsSnrOverItsOwnLength) {
  constexpr Index samples = 20'000;
  const std::vector<Index> lengths{samples, 1, 513, 16'001};
  const std::vector<float> snrs{-5, 2.5, 40, -20};
  const Tensor speech = random_tensor({4, samples}, 1), noise = random_tensor({4, samples}, 2, -0.01F, 0.03F);
  const Device device = GetParam();
  const Tensor sizes = make_lengths(lengths, samples, device);
  const std::vector<float> noisy =
      mix({speech.to(device), sizes}, {noise.to(device), sizes}, Tensor::from(snrs, device)).values.values();
  for (Index row = 0; row < 4; ++row) {
    double speech_energy = 0, noise_energy = 0;
    for (Index i = row * samples; i < row * samples + lengths[row]; ++i) {
      speech_energy += std::pow(speech.data()[i], 2);
      noise_energy += std::pow(noisy[i] - speech.data()[i], 2);
    }
    EXPECT_NEAR(10 * std::log10(speech_energy / noise_energy), snrs[row], 0.01);
  }
}

TEST_P(Targets, SilenceInAMixLeavesTheOtherSignal) {
  const Device device = GetParam();
  const Sequence sound = whole_sequence(random_tensor({1, 99}, 1).to(device));
  const Sequence silence = whole_sequence(Tensor::zeros({1, 99}, device));
  const Tensor snr = Tensor::zeros({1}, device);
  EXPECT_EQ(mix(sound, silence, snr).values.values(), sound.values.values());
  EXPECT_EQ(mix(silence, sound, snr).values.values(), sound.values.values());
}

TEST_P(Targets, TheMappedSnrFollowsItsFormula) {
  constexpr Index frames = 5, bins = 37;
  const Inputs inputs{random_tensor({1, frames, bins, 2}, 1), random_tensor({1, frames, bins, 2}, 2),
                      random_tensor({bins}, 3, -10, 10), random_tensor({bins}, 4, 2, 20)};
  std::vector<float> expected;
  for (Index i = 0; i < frames * bins; ++i) {
    const std::complex<double> clean = bin_of(inputs[0], i), noise = bin_of(inputs[1], i) - clean;
    const double decibels = 10 * std::log10(std::norm(clean) / std::norm(noise));
    const double score = (decibels - inputs[2].data()[i % bins]) / inputs[3].data()[i % bins];
    expected.push_back(static_cast<float>(std::erfc(-score / std::sqrt(2)) / 2));
  }
  const test::OpCase mapping{inputs,
                             [](const Inputs& x) { return Inputs{map_snr(prior_snr(x[0], x[1]), x[2], x[3])}; }};
  EXPECT_LT(test::relative_error(test::run_op(mapping, GetParam())[0], expected), 1e-5);
  test::check_op(mapping, GetParam());
}

TEST_P(Targets, TheMaskLossFollowsItsFormula) {
  constexpr Index frames = 3, bins = 5;
  const std::vector<Index> lengths{frames, 0, 2};
  const Inputs inputs{random_tensor({3, frames, bins}, 1), random_tensor({3, frames, bins, 2}, 2),
                      random_tensor({3, frames, bins, 2}, 3), make_lengths(lengths, frames, cpu)};
  const auto compressed = [](std::complex<double> value) { return value / std::sqrt(std::abs(value)); };
  double expected = 0;
  for (const Index row : {0, 2}) {
    double error = 0, energy = 0, entropy = 0;
    for (Index i = row * frames * bins; i < (row * frames + lengths[row]) * bins; ++i) {
      const std::complex<double> clean = compressed(bin_of(inputs[1], i));
      const std::complex<double> estimate = compressed(bin_of(inputs[2], i) / (1.0 + std::exp(-inputs[0].data()[i])));
      error += 0.7 * std::pow(std::abs(estimate) - std::abs(clean), 2) + 0.3 * std::norm(estimate - clean);
      error += 0.25 * std::abs(bin_of(inputs[2], i));
      energy += std::norm(clean);
      const double mask = 1 / (1 + std::exp(-inputs[0].data()[i]));
      const double ideal_mask = std::min(std::abs(bin_of(inputs[1], i) / bin_of(inputs[2], i)), 1.0);
      entropy -= ideal_mask * std::log(mask) + (1 - ideal_mask) * std::log(1 - mask);
    }
    expected += std::log(error / energy) + 0.5 * entropy / static_cast<double>(lengths[row] * bins);
  }
  const test::OpCase loss{inputs,
                          [](const Inputs& x) { return Inputs{mask_loss({x[0], x[3]}, x[1], x[2], {0.25, 0.5})}; }, 1};
  EXPECT_NEAR(test::run_op(loss, GetParam())[0][0], expected, 1e-5);
  test::check_op(loss, GetParam());
}

TEST_P(Targets, UtterancesAtExtremeSnrsHaveLittleGradient) {
  constexpr Index bins = 16;
  const Tensor noisy = random_tensor({1, 1, bins, 2}, 1);
  const auto compute_gradient_norm = [&](float clean_fraction, float logit) {
    const Tensor clean = noisy.clone();
    for (Index i = 0; i < clean.count(); ++i) clean.data()[i] *= clean_fraction;
    const Inputs inputs{Tensor::from(std::vector(bins, logit), {1, 1, bins}, cpu), clean, noisy,
                        make_lengths({1}, 1, cpu)};
    const test::OpCase loss{inputs, [](const Inputs& x) { return Inputs{mask_loss({x[0], x[3]}, x[1], x[2], {})}; }, 1};
    const std::vector<float> gradient = test::run_op(loss, GetParam()).back();
    return std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0));
  };
  // Both push the mask towards saturation, which an ordinary utterance must be able to resist.
  EXPECT_LT(compute_gradient_norm(1, 3), compute_gradient_norm(0.5F, 3) / 3);
  EXPECT_LT(compute_gradient_norm(1e-4F, -3), compute_gradient_norm(0.5F, -3) / 3);
}

TEST_P(Targets, SaturatedMaskKeepsGradient) {
  constexpr Index bins = 4;
  const Tensor noisy = random_tensor({1, 1, bins, 2}, 1), clean = noisy.clone();
  for (Index i = 0; i < clean.count(); ++i) clean.data()[i] /= 2;
  const Inputs inputs{random_tensor({1, 1, bins}, 2, 30, 60), clean, noisy, make_lengths({1}, 1, cpu)};
  const test::OpCase loss{inputs, [](const Inputs& x) { return Inputs{mask_loss({x[0], x[3]}, x[1], x[2], {})}; }, 1};
  const std::vector<float> gradient = test::run_op(loss, GetParam()).back();
  ASSERT_EQ(std::ssize(gradient), bins);
  for (const float value : gradient) EXPECT_GT(std::abs(value), 1e-4);
}

}  // namespace
}  // namespace sonant::deepxi
