#include "audio/trim.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/lanes.h"
#include "core/vectors.h"

namespace sonant {
namespace {

constexpr Index hop = 512, hops_per_frame = 4;
constexpr float faintest_power = 1e-10F;

struct HopStatistics {
  float count = 0, mean = 0;
  float energy = 0;  // around `mean`
};

// Each hop is summed once, for all the frames that hold it. There are empty hops beyond both ends.
std::vector<float> compute_frame_powers(std::span<const float> samples, bool ignores_dc_offset) {
  const Index size = std::ssize(samples), frame_count = 1 + size / hop;
  std::vector<HopStatistics> hops(frame_count + hops_per_frame);
  vectorized([&] {
    for (Index first = 0; first < size; first += hop) {
      const float* chunk = samples.data() + first;
      const Index count = std::min(hop, size - first);
      const float mean =
          ignores_dc_offset ? Lanes{}.sum(count, [&](Index i) { return chunk[i]; }) / static_cast<float>(count) : 0;
      const float energy = Lanes{}.sum(count, [&](Index i) { return (chunk[i] - mean) * (chunk[i] - mean); });
      hops[first / hop + hops_per_frame / 2] = {static_cast<float>(count), mean, energy};
    }
  });
  std::vector<float> powers(frame_count);
  for (Index frame = 0; frame < frame_count; ++frame) {
    const std::span<const HopStatistics> parts = std::span(hops).subspan(frame, hops_per_frame);
    float count = 0, sum = 0, energy = 0;
    for (const HopStatistics& part : parts) {
      count += part.count;
      sum += part.count * part.mean;
    }
    const float mean = sum / std::max(count, 1.0F);
    for (const HopStatistics& part : parts)
      energy += part.energy + part.count * (part.mean - mean) * (part.mean - mean);
    powers[frame] = std::max(energy / (hop * hops_per_frame), faintest_power);
  }
  return powers;
}

}  // namespace

SampleRange trim_silence(std::span<const float> samples, double threshold_db, bool ignores_dc_offset) {
  const std::vector<float> powers = compute_frame_powers(samples, ignores_dc_offset);
  const double limit = *std::max_element(powers.begin(), powers.end()) * std::pow(10, -threshold_db / 10);
  const auto is_loud = [&](float power) { return power > limit; };
  const Index first = std::find_if(powers.begin(), powers.end(), is_loud) - powers.begin();
  const Index end = powers.rend() - std::find_if(powers.rbegin(), powers.rend(), is_loud);
  if (first >= end) return {};
  return {first * hop, std::min(end * hop, std::ssize(samples))};
}

}  // namespace sonant
