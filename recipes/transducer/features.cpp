#include "transducer/features.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/fast_math.h"
#include "data/column_statistics.h"

namespace sonant::transducer {
namespace {

constexpr float decibel = std::numbers::ln10_v<float> / 20;

// Below the loudest value: where speech ends, and a floor that keeps digital silence near the other kinds.
constexpr float speech_range = 30 * decibel, whole_range = 80 * decibel;

}  // namespace

std::string FeatureExtractor::text() const {
  return fmt::format("centred mel, {}, {}", mel_.text(), centring_ == Centring::bands ? "bands" : "level");
}

std::vector<float> FeatureExtractor::operator()(std::span<const float> samples) const {
  // At full scale, so that a quiet recording does not meet the mel's own floor.
  float peak = 1e-10F;
  for (const float sample : samples) peak = std::max(peak, std::abs(sample));
  std::vector<float> scaled(samples.size());
  std::ranges::transform(samples, scaled.begin(), [gain = 1 / peak](float sample) { return sample * gain; });
  std::vector<float> mel = extractor_.mel_of(scaled);
  if (mel.empty()) return mel;

  const Index bands = mel_.n_mels;
  const auto unit = static_cast<float>(mel_.to_natural_log());
  const float loudest = unit * std::ranges::max(mel);
  for (float& value : mel) value = fast::at_least(unit * value - loudest, -whole_range);
  ColumnTotals speech(bands);
  for (Index first = 0; first < std::ssize(mel); first += bands) {
    const std::span<const float> frame = std::span(mel).subspan(first, bands);
    if (std::ranges::max(frame) >= -speech_range) speech.add_rows(frame);
  }
  std::vector<double>& sums = speech.values;
  if (centring_ == Centring::level)
    std::ranges::fill(sums, std::accumulate(sums.begin(), sums.end(), 0.0) / static_cast<double>(bands));
  for (double& sum : sums) sum /= static_cast<double>(speech.rows);
  for (Index first = 0; first < std::ssize(mel); first += bands)
    for (Index band = 0; band < bands; ++band) mel[first + band] -= static_cast<float>(sums[band]);
  return mel;
}

// Speech moves some part of the spectrum by more than this from one tenth of a second to another, even in loud noise.
bool FeatureExtractor::are_steady(std::span<const float> features) const {
  constexpr float steady_range = 9 * decibel;
  constexpr Index most_parts = 8, fewest_stretches = 5;
  const Index bands = mel_.n_mels, parts = std::min(most_parts, bands);
  const Index stretch = std::max<Index>(std::lround(0.1 / mel_.seconds_of(1)), 1);
  const Index stretches = std::ssize(features) / bands / stretch;
  if (stretches < fewest_stretches) return stretches == 0;  // no word is that short
  for (Index part = 0; part < parts; ++part) {
    const Index first = part * bands / parts, width = (part + 1) * bands / parts - first;
    std::vector<float> sums(stretches);
    for (Index frame = 0; frame < stretches * stretch; ++frame)
      for (const float value : features.subspan(frame * bands + first, width)) sums[frame / stretch] += value;
    const auto [lowest, highest] = std::ranges::minmax(sums);
    if (highest - lowest > steady_range * static_cast<float>(stretch * width)) return false;
  }
  return true;
}

}  // namespace sonant::transducer
