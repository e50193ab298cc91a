#include "ops/mel.h"

#include <gmock/gmock.h>

#include <cmath>

#include "support/op_check.h"

namespace sonant::test {
namespace {

using Tensors = std::vector<Tensor>;

constexpr Index fft_size = 64, bins = 33, bands = 7, hop = 10;

// Each band has nine bins, and shares five with the next.
std::vector<float> band_weights() {
  std::vector<float> weights = random_tensor({bands, bins}, 1, 0.1F, 1).values();
  for (Index cell = 0; cell < bands * bins; ++cell) {
    if (std::abs(cell % bins - 4 * (cell / bins + 1)) > 4) weights[cell] = 0;
  }
  return weights;
}

std::vector<float> band_sums(const Tensor& magnitudes) {
  const std::vector<float> weights = band_weights(), values = magnitudes.values();
  std::vector<float> sums(magnitudes.rows() * bands);
  for (Index cell = 0; cell < std::ssize(sums); ++cell) {
    for (Index bin = 0; bin < bins; ++bin) {
      sums[cell] += weights[cell % bands * bins + bin] * values[cell / bands * bins + bin];
    }
  }
  return sums;
}

MelTransform transform_on(Device device) {
  const Framing framing{random_tensor({50}, 2).to(device), fft_size, hop, 25, SignalEdges::reflected};
  return {framing, {hop, 1}, Filterbank(band_weights(), bins, device), 0.01F, 5, 0.5F};
}

SUITE_ON_EACH_DEVICE(Mel);

TEST_P(Mel, IsTheFlooredLogarithmOfTheBands) {
  const MelTransform transform = transform_on(GetParam());
  const Sequence signals = whole_sequence(random_tensor({2, 1500}, 3).to(GetParam()));
  std::vector<float> expected = band_sums(magnitude(stft(signals, transform.framing, 151), 0.01F));
  for (float& value : expected) value = 0.5F * std::log(std::max(value, 5.0F));
  EXPECT_LT(relative_error(mel_spectrogram(signals, transform).values.values(), expected), 1e-6);
}

TEST_P(Mel, PaddingChangesNothing) {
  constexpr Index samples = 700;
  const Device device = GetParam();
  const MelTransform transform = transform_on(device);
  const std::vector<Index> lengths{samples, 333, 7, 1, 0};
  std::vector<float> values = random_tensor({5, samples}, 3).values();
  for (Index row = 0; row < 5; ++row) std::fill_n(&values[row * samples] + lengths[row], samples - lengths[row], NAN);
  const Tensor signals = Tensor::from(values, {5, samples}, device);

  const Sequence mels = mel_spectrogram({signals, make_lengths(lengths, samples, device)}, transform);
  EXPECT_THAT(mels.lengths.values<Index>(), testing::ElementsAre(71, 34, 1, 1, 0));
  for (const float value : mels.values.values()) ASSERT_TRUE(std::isfinite(value));
  for (Index row = 0; row < 5; ++row) {
    const Tensor alone =
        mel_spectrogram(whole_sequence(signals.part(row * samples, {1, lengths[row]})), transform).values;
    EXPECT_LT(relative_error(mels.values.part(row * 71 * bands, alone.shape()).values(), alone.values()), 1e-6) << row;
  }
}

TEST_P(Mel, MatchingBandsConvergesOnTheTarget) {
  const Device device = GetParam();
  const Filterbank filterbank(band_weights(), bins, device);
  const std::vector<float> target = band_sums(random_tensor({3, bins}, 4, 0, 10));
  Tensor spectra = random_tensor({1, 3, bins, 2}, 5).to(device);
  for (int round = 0; round < 100; ++round) {
    spectra = match_bands(spectra, Tensor::from(target, {1, 3, bands}, device), filterbank);
  }
  EXPECT_LT(relative_error(band_sums(magnitude(spectra)), target), 1e-2);
}

TEST_P(Mel, AgreesAcrossDevicesWhenReplayed) {
  const MelTransform on_cpu = transform_on(cpu), on_device = transform_on(GetParam());
  check_op({{random_tensor({2, 700}, 1), make_lengths({700, 17}, 700, cpu), random_tensor({2, 5, bins, 2}, 2),
             random_tensor({2, 5, bands}, 3, 0, 1), random_tensor({2, 700}, 4)},
            [&](const Tensors& in) {
              const MelTransform& transform = in[0].device().is_cpu() ? on_cpu : on_device;
              const Tensor estimate = in[0].clone();
              return Tensors{mel_spectrogram({in[0], in[1]}, transform).values,
                             match_bands(in[2], in[3], transform.filterbank),
                             advance_estimate(estimate, in[4], in[0], 0.9F), estimate};
            }},
           GetParam());
}

}  // namespace
}  // namespace sonant::test
