#include <cmath>
#include <numbers>

#include "hifigan/inverse_stft.h"
#include "hifigan/waveform_views.h"
#include "hifigan/weight_norm.h"
#include "support/op_check.h"

namespace sonant::hifigan {
namespace {

using test::check_op;
using test::random_tensor;
using Tensors = std::vector<Tensor>;

SUITE_ON_EACH_DEVICE(VocoderOps);

TEST_P(VocoderOps, WeightNormGivesEachRowItsLength) {
  check_op({{random_tensor({5, 3, 7}, 1), random_tensor({5}, 2)},
            [](const Tensors& t) { return Tensors{weight_norm(t[0], t[1], 0.5F)}; },
            2},
           GetParam());
  const Tensor direction = Tensor::from<float>({3, 4, 0, 0}, {2, 2}, GetParam());
  EXPECT_LT(
      test::relative_error(weight_norm(direction, Tensor::from<float>({10, 1}, GetParam())).values(), {6, 8, 0, 0}),
      1e-6);
}

TEST_P(VocoderOps, SpectralNormFindsTheLargestSingularValue) {
  const Tensor left = Tensor::from<float>({1, 1}, GetParam());
  Tensor weight;
  for (int round = 0; round < 20; ++round)
    weight = spectral_norm(Tensor::from<float>({0, 4, 0, 2, 0, 0}, {2, 3}, GetParam()), left);
  EXPECT_LT(test::relative_error(weight.values(), {0, 1, 0, 0.5F, 0, 0}), 1e-6);

  // Once the vector has settled, taking it as fixed is exact.
  const Tensor raw = random_tensor({6, 2, 4}, 1, 0, 1), settled = random_tensor({6}, 2, 0, 1);
  for (int round = 0; round < 20; ++round) spectral_norm(raw, settled);
  check_op({{raw, settled}, [](const Tensors& t) { return Tensors{spectral_norm(t[0], t[1].clone())}; }, 1},
           GetParam());
}

TEST_P(VocoderOps, ViewsOfAWaveformHoldAtAnyLength) {
  for (const Index samples : {1, 2, 10, 23}) {
    check_op({{random_tensor({2, samples}, 1)},
              [](const Tensors& t) { return Tensors{fold_period(t[0], 5), halve_rate(t[0])}; },
              1},
             GetParam());
  }
  const Tensor ramp = Tensor::from<float>({1, 2, 3, 4, 5}, {1, 5}, GetParam());
  EXPECT_EQ(fold_period(ramp, 3).values(), (std::vector<float>{1, 4, 2, 5, 3, 4}));
  EXPECT_EQ(halve_rate(ramp).values(), (std::vector<float>{0.75F, 2.5F, 3}));
}

TEST_P(VocoderOps, TheInverseStftTurnsOneBinIntoATone) {
  const InverseStft ending(4);
  ASSERT_EQ(ending.channels(), 18);
  check_op({{random_tensor({2, 5, 18}, 1, -4, 2)}, [&](const Tensors& t) { return Tensors{ending(t[0])}; }, 1},
           GetParam());

  // Bin 3 of 16 turns by three quarters in a hop; the first frame starts 6 samples early.
  constexpr Index frames = 20;
  std::vector<float> polar(frames * 18, -50), tone;
  for (Index frame = 0; frame < frames; ++frame) {
    polar[frame * 18 + 3] = std::log(4.0F);
    polar[frame * 18 + 9 + 3] = static_cast<float>(frame) * 1.5F * std::numbers::pi_v<float>;
  }
  for (int i = 8; i < 72; ++i) tone.push_back(static_cast<float>(std::cos(2 * std::numbers::pi * 3 * (i + 6) / 16)));
  const Tensor samples = ending(Tensor::from(polar, {1, frames, 18}, GetParam()));
  EXPECT_LT(test::relative_error(samples.part(8, {64}).values(), tone), 1e-5);
}

}  // namespace
}  // namespace sonant::hifigan
