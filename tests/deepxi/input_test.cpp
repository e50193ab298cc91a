#include "deepxi/input.h"

#include <algorithm>
#include <cmath>

#include "deepxi/enhancer.h"
#include "support/audio_files.h"
#include "support/op_check.h"
#include "tiny_model.h"

namespace sonant::deepxi {
namespace {

using test::random_tensor;
using test::relative_error;
using Inputs = std::vector<Tensor>;

SUITE_ON_EACH_DEVICE(NormalizedInput);

constexpr Index bins = 33;

std::vector<float> scale_values(std::vector<float> values, float scale) {
  for (float& value : values) value *= scale;
  return values;
}

// The features of one row of spectra, from `first_frame` on.
std::vector<float> compute_features(const std::vector<float>& spectra, Device device, Index first_frame = 0) {
  const Index frames = std::ssize(spectra) / (2 * bins);
  return compute_normalized_input(Tensor::from(spectra, {1, frames, bins, 2}, device), nullptr)
      .part(first_frame * bins, {frames - first_frame, bins})
      .values();
}

TEST_P(NormalizedInput, MatchesCpuAndReplays) {
  const test::OpCase op{
      {random_tensor({3, level_frames + 9, bins, 2}, 1), random_tensor({3, bins}, 2, 0, 1)},
      [](const Inputs& x) { return Inputs{compute_normalized_input(filter_spectra(x[0], x[1]), nullptr)}; }};
  test::check_op(op, GetParam());
}

TEST_P(NormalizedInput, IgnoresScale) {
  const std::vector<float> spectra = random_tensor({level_frames + 9, bins, 2}, 1).values();
  const std::vector<float> expected = compute_features(spectra, GetParam());
  for (const float scale : {1e-6F, 0.03F, 1000.0F})
    EXPECT_LT(relative_error(compute_features(scale_values(spectra, scale), GetParam()), expected), 1e-5) << scale;
}

TEST_P(NormalizedInput, IgnoresLeadingSilenceAndDither) {
  constexpr Index silent_frames = 40;
  const std::vector<float> spectra = random_tensor({20, bins, 2}, 1).values();
  for (const float dither : {0.0F, 1e-5F}) {
    std::vector<float> delayed = scale_values(random_tensor({silent_frames, bins, 2}, 2).values(), dither);
    delayed.append_range(spectra);
    EXPECT_TRUE(std::ranges::all_of(compute_features(delayed, GetParam()), [](float x) { return std::isfinite(x); }));
    EXPECT_LT(
        relative_error(compute_features(delayed, GetParam(), silent_frames), compute_features(spectra, GetParam())),
        1e-3);
  }
}

TEST_P(NormalizedInput, ForgetsEarlierLevel) {
  const std::vector<float> spectra = random_tensor({level_frames + 20, bins, 2}, 1).values();
  std::vector<float> after_loud = random_tensor({30, bins, 2}, 2, -100, 100).values();
  after_loud.append_range(spectra);
  EXPECT_LT(relative_error(compute_features(after_loud, GetParam(), 30 + level_frames - 1),
                           compute_features(spectra, GetParam(), level_frames - 1)),
            1e-6);
}

TEST_P(NormalizedInput, ChunksMatchFullSequence) {
  const Tensor spectra = random_tensor({2 * level_frames + 7, bins, 2}, 1).to(GetParam());
  for (const Index chunk_frames : {Index{1}, level_frames + 3}) {
    Tensor history;
    std::vector<float> features;
    for (Index first = 0; first < spectra.size(0); first += chunk_frames) {
      const Tensor chunk =
          spectra.part(first * bins * 2, {1, std::min(chunk_frames, spectra.size(0) - first), bins, 2});
      features.append_range(compute_normalized_input(chunk, &history).values());
    }
    EXPECT_LT(relative_error(features, compute_features(spectra.values(), GetParam())), 1e-6);
  }
}

TEST_P(NormalizedInput, EnhancedAudioScalesWithInput) {
  const std::vector<float> input = test::speech_like(4000, 16'000, 1);
  for (const bool causal : {true, false}) {
    const TinyModel tiny(GetParam(), causal ? Target::mask : Target::xi, causal);
    const auto enhance_at = [&](float scale) {
      return scale_values(enhance(tiny.model, scale_values(input, scale), 16'000, gain_for(tiny.model)), 1 / scale);
    };
    EXPECT_LT(relative_error(enhance_at(0.003F), enhance_at(1)), GetParam().precision == Precision::bf16 ? 1e-2 : 1e-4);
  }
}

}  // namespace
}  // namespace sonant::deepxi
