#include "metrics/stoi_resampler.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numbers>
#include <numeric>

#include "core/vectors.h"

namespace sonant {

struct PolyphaseFilter {
  Index up, down;
  Index half_length;           // at the upsampled rate
  Index taps;                  // of each phase
  std::vector<float> weights;  // [up, taps], the oldest input first
};

namespace {

constexpr Index stoi_rate = 10000;

// A sinc under a Kaiser window, for 60 dB of rejection with a roll-off of a tenth of the cutoff.
PolyphaseFilter design_filter(Index sample_rate) {
  constexpr double rejection = 60, beta = 0.1102 * (rejection - 8.7);
  const Index common = std::gcd(sample_rate, stoi_rate), up = stoi_rate / common, down = sample_rate / common;
  const double cutoff = 0.5 / static_cast<double>(std::max(up, down));
  const double half = std::ceil((rejection - 8) / (28.714 * cutoff / 10));
  const auto half_length = static_cast<Index>(half);
  const Index taps = round_up(divide_up(2 * half_length + 1, up), 16);
  std::vector<float> weights(up * taps);
  double sum = 0;
  for (Index tap = 0; tap <= 2 * half_length; ++tap) {
    const double time = static_cast<double>(tap) - half, angle = 2 * std::numbers::pi * cutoff * time;
    const double window = std::cyl_bessel_i(0.0, beta * std::sqrt(1 - (time / half) * (time / half)));
    const double weight = window * (tap == half_length ? 1 : std::sin(angle) / angle);
    weights[tap % up * taps + taps - 1 - tap / up] = static_cast<float>(weight);
    sum += weight;
  }
  for (float& weight : weights) weight *= static_cast<float>(static_cast<double>(up) / sum);
  return {up, down, half_length, taps, std::move(weights)};
}

const PolyphaseFilter& filter_for(Index sample_rate) {
  static std::mutex mutex;
  static std::map<Index, PolyphaseFilter> filters;
  const std::lock_guard lock(mutex);
  if (!filters.contains(sample_rate)) filters.emplace(sample_rate, design_filter(sample_rate));
  return filters.at(sample_rate);
}

}  // namespace

StoiResampler::StoiResampler(Index sample_rate) {
  if (sample_rate == stoi_rate) return;
  filter_ = &filter_for(sample_rate);
  pending_.resize(filter_->taps - 1);
  time_ = filter_->half_length;
}

void StoiResampler::process(std::span<const float> block, bool is_last, std::vector<float>& output) {
  if (filter_ == nullptr) return output.append_range(block);
  const Index up = filter_->up, down = filter_->down, taps = filter_->taps;
  pending_.reserve(pending_.size() + block.size() + taps + 1);
  pending_.append_range(block);
  input_count_ += std::ssize(block);
  if (is_last) pending_.resize(pending_.size() + taps + 1);
  const Index complete_count = divide_up(std::max<Index>((std::ssize(pending_) - taps + 1) * up - time_, 0), down);
  const Index count = is_last ? divide_up(input_count_ * up, down) - output_count_ : complete_count;
  output.resize(output.size() + count);
  vectorized([&, samples = std::span(output).last(count)] {
    // These replace a division per sample.
    const Index input_step = down / up, phase_step = down % up;
    const float *inputs = pending_.data() + time_ / up, *all_weights = filter_->weights.data();
    Index phase = time_ % up;
    for (float& sample : samples) {
      const float* weights = all_weights + phase * taps;
      float sum = 0;
#pragma omp simd reduction(+ : sum)
      for (Index tap = 0; tap < taps; ++tap) sum += inputs[tap] * weights[tap];
      sample = sum;
      phase += phase_step;
      inputs += input_step + (phase >= up ? 1 : 0);
      phase -= phase >= up ? up : 0;
    }
  });
  output_count_ += count;
  time_ += count * down;
  const Index consumed = std::min(time_ / up, std::ssize(pending_));
  pending_.erase(pending_.begin(), pending_.begin() + consumed);
  time_ -= consumed * up;
}

}  // namespace sonant
