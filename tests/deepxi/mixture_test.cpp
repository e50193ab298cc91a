#include "deepxi/mixture.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "support/audio_files.h"
#include "support/op_check.h"

namespace sonant::deepxi {
namespace {

constexpr Index rate = 16'000, samples = 3000;

class Augmentation : public test::OnEachDevice {
 protected:
  static Clip clip_of(const std::vector<float>& values) {
    return {.recording = {.samples = std::ssize(values), .peak = std::ranges::max(values), .features = values}};
  }

  Batch batch_of(Index rows, Index first_place = 0, const std::vector<Clip>& responses = {}) const {
    const std::vector<Index> items(rows);
    return Mixer({clip_of(speech)}, {clip_of(noise)}, settings, responses).make_batch({items, first_place, Random(1)});
  }

  // The clean signals, then the noisy ones.
  static std::vector<std::vector<float>> signals_of(const Batch& batch) {
    std::vector<Tensor> tensors = batch.tensors;
    for (Tensor& tensor : tensors) tensor = tensor.to(GetParam());
    const Mixture mixture = mixture_of(MixtureTensors(tensors));
    return {mixture.clean.values.values(), mixture.noisy.values.values()};
  }

  Settings settings{.min_snr = 5, .max_snr = 5};
  const std::vector<float> speech = test::speech_like(samples, rate, 1), noise = test::noise_like(rate, 2);
};
INSTANTIATE_TEST_SUITE_P(On, Augmentation, testing::ValuesIn(test::all_devices()), test::device_name);

TEST_P(Augmentation, ReverberationIsConvolutionAndIgnoresPadding) {
  const Tensor signals = test::random_tensor({2, 5000}, 1), responses = test::random_tensor({2, 4500}, 2);
  const std::vector<Index> lengths{5000, 2100}, taps{4500, 3};
  const auto on_device = [&](const Tensor& values, const std::vector<Index>& sizes) {
    return Sequence{values.to(GetParam()), make_lengths(sizes, values.columns(), GetParam())};
  };
  const std::vector<float> wet = reverberate(on_device(signals, lengths), on_device(responses, taps)).values.values();
  for (Index row = 0; row < 2; ++row) {
    const float *signal = signals.data() + row * 5000, *response = responses.data() + row * 4500;
    for (Index i = 0; i < lengths[row]; i += 89) {
      double expected = 0;
      for (Index tap = 0; tap <= i && tap < taps[row]; ++tap) expected += signal[i - tap] * response[tap];
      ASSERT_NEAR(wet[row * 5000 + i], expected, 1e-4) << row << ", " << i;
    }
  }
}

TEST_P(Augmentation, LevelScalesTheMixtureAndItsTargetAlike) {
  auto expected = signals_of(batch_of(2));
  settings.augment.min_level = settings.augment.max_level = -20;
  const auto found = signals_of(batch_of(2));
  for (const int side : {0, 1}) {
    for (float& sample : expected[side]) sample /= 10;
    EXPECT_LT(test::relative_error(found[side], expected[side]), 1e-6);
  }
}

TEST_P(Augmentation, BandLimitKeepsSpeechBandAndDependsOnItemIndex) {
  constexpr Index rows = 30, bins = 257, bin_of_1khz = 32, bin_of_6khz = 192;
  settings.augment.band_limit_probability = 0.5;
  const Tensor gains = MixtureTensors(batch_of(rows).tensors).band_gains;
  Index narrowband_count = 0, unfiltered_count = 0;
  for (Index row = 0; row < rows; ++row) {
    const std::vector<float> filter = gains.part(row * bins, {bins}).values();
    EXPECT_GT(filter[bin_of_1khz], 0.9);
    narrowband_count += filter[bin_of_6khz] < 0.05 ? 1 : 0;
    unfiltered_count += std::ranges::min(filter) == 1 ? 1 : 0;
    EXPECT_EQ(MixtureTensors(batch_of(1, row).tensors).band_gains.values(), filter);
  }
  EXPECT_GT(narrowband_count, 0);
  EXPECT_GT(unfiltered_count, 0);
  settings.augment.band_limit_probability = 0;
  EXPECT_FALSE(MixtureTensors(batch_of(1).tensors).band_gains);
}

TEST_P(Augmentation, SeveralNoisesTogetherHaveTheSnr) {
  constexpr Index rows = 8;
  const auto plain = signals_of(batch_of(rows));
  settings.augment.max_noises = 3;
  const auto found = signals_of(batch_of(rows));
  std::set<bool> changed;
  for (Index first = 0; first < rows * samples; first += samples) {
    double clean = 0, added = 0;
    for (Index i = first; i < first + samples; ++i) {
      clean += std::pow(found[0][i], 2);
      added += std::pow(found[1][i] - found[0][i], 2);
    }
    EXPECT_NEAR(10 * std::log10(clean / added), 5, 0.001);
    changed.insert(std::abs(found[1][first] - plain[1][first]) > 1e-6);
  }
  EXPECT_EQ(changed.size(), 2);
}

TEST_P(Augmentation, TheTargetKeepsEarlyReflectionsOnly) {
  settings.min_snr = settings.max_snr = 100;
  settings.augment.reverb_share = 1;
  std::vector<float> room(2000);
  room[500] = 0.2F;
  room[900] = room[1900] = 0.4F;  // after 25 and 87 ms
  const auto found = signals_of(batch_of(1, 0, {clip_of(room)}));
  const auto heard = [&](Index i) { return i >= 16 ? speech[i - 16] / 3 : 0; };
  for (Index i = 0; i < samples; ++i) {
    ASSERT_NEAR(found[0][i], heard(i) + 2 * heard(i - 400), 1e-5) << i;
    ASSERT_NEAR(found[1][i], found[0][i] + 2 * heard(i - 1400), 1e-5) << i;
  }
}

TEST_P(Augmentation, DependsOnThePlaceAndNotOnTheBatch) {
  settings.augment = {.min_level = -9, .max_level = 3, .max_noises = 4};
  const std::vector<Clip> rooms{clip_of(noise), clip_of(speech)};
  const std::vector<float> together = signals_of(batch_of(4, 0, rooms))[1];
  for (Index place = 0; place < 4; ++place) {
    const auto first = together.begin() + place * samples;
    EXPECT_LT(test::relative_error(signals_of(batch_of(1, place, rooms))[1], {first, first + samples}), 1e-5);
  }
}

}  // namespace
}  // namespace sonant::deepxi
