// The cross-correlation is computed by FFT at about 4 kHz, and its highest peaks are then refined at the full rate.

#include "metrics/delay.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "core/vectors.h"
#include "ops/cpu_fft.h"

namespace sonant {
namespace {

// In decimated samples. A chunk of `clean` is correlated with a chunk of `processed` that is `max_lag` longer at each
// end.
constexpr Index max_lag = 2048, chunk_size = 4096, fft_size = chunk_size + 2 * max_lag, max_chunks = 4;
constexpr Index max_candidates = 4;

// Unrelated voices can match by chance for about a syllable, which is a larger fraction of a shorter excerpt.
constexpr double chance_match_seconds = 0.2, min_si_sdr_gain_db = 0.25;

float compute_dot_product(const float* left, const float* right, Index count) {
  // One vector of sums would wait for each addition.
  constexpr Index width = 64;
  float result = 0;
  vectorized([&] {
    float sums[width] = {};
    Index index = 0;
    for (; index + width <= count; index += width) {
      for (Index lane = 0; lane < width; ++lane) sums[lane] += left[index + lane] * right[index + lane];
    }
    result = std::inner_product(left + index, left + count, right + index, std::reduce(sums, sums + width));
  });
  return result;
}

// The start of the `length` samples with the most energy, to within an eighth of `length`.
Index find_loudest_excerpt(std::span<const float> signal, Index length) {
  constexpr Index steps_per_excerpt = 8;
  const Index step = length / steps_per_excerpt;
  std::vector<double> energies_before{0};
  for (Index first = 0; first + step <= std::ssize(signal); first += step)
    energies_before.push_back(energies_before.back() + compute_dot_product(&signal[first], &signal[first], step));
  const auto get_energy = [&](Index index) {
    return energies_before[index + steps_per_excerpt] - energies_before[index];
  };
  Index loudest = 0;
  for (Index index = 1; index + steps_per_excerpt < std::ssize(energies_before); ++index) {
    if (get_energy(index) > get_energy(loudest)) loudest = index;
  }
  return loudest * step;
}

// The `count` samples from `first`, without their DC offset. Samples outside the signal are zero.
std::vector<float> copy_excerpt(std::span<const float> signal, Index first, Index count) {
  const Index begin = std::clamp<Index>(first, 0, std::ssize(signal)),
              end = std::clamp(first + count, begin, std::ssize(signal));
  std::vector<float> excerpt(count);
  if (begin == end) return excerpt;
  const float mean = std::reduce(signal.begin() + begin, signal.begin() + end) / static_cast<float>(end - begin);
  for (Index index = begin; index < end; ++index) excerpt[index - first] = signal[index] - mean;
  return excerpt;
}

// Writes the sums of up to `count` groups of `factor` samples, beginning with group `first`.
void decimate(std::span<const float> signal, Index factor, Index first, Index count, float* output) {
  for (Index group = first; group < std::min(first + count, std::ssize(signal) / factor); ++group)
    *output++ = std::accumulate(&signal[group * factor], &signal[group * factor] + factor, 0.0F);
}

// Element i is the decimated correlation of `clean` with the part of `processed` that begins at i * factor.
std::vector<float> compute_cross_correlation(std::span<const float> clean, std::span<const float> processed,
                                             Index factor) {
  constexpr Index bin_count = fft_size / 2 + 1;
  const Index chunk_count = divide_up(std::ssize(clean), chunk_size * factor);
  std::vector<float> frames(2 * chunk_count * fft_size);
  for (Index chunk = 0; chunk < chunk_count; ++chunk) {
    decimate(clean, factor, chunk * chunk_size, chunk_size, &frames[2 * chunk * fft_size]);
    decimate(processed, factor, chunk * chunk_size, fft_size, &frames[(2 * chunk + 1) * fft_size]);
  }
  std::vector<std::complex<float>> spectra(2 * chunk_count * bin_count), cross_spectrum(bin_count);
  cpu_real_fft(frames.data(), 2 * chunk_count, fft_size, reinterpret_cast<float*>(spectra.data()));
  for (Index chunk = 0; chunk < chunk_count; ++chunk) {
    for (Index bin = 0; bin < bin_count; ++bin)
      cross_spectrum[bin] +=
          std::conj(spectra[2 * chunk * bin_count + bin]) * spectra[(2 * chunk + 1) * bin_count + bin];
  }
  cpu_inverse_real_fft(reinterpret_cast<const float*>(cross_spectrum.data()), 1, fft_size, frames.data());
  frames.resize(2 * max_lag + 1);
  return frames;
}

// The indices of the highest peaks of either sign, the highest first. A parabola gives each one's height between
// samples.
std::vector<Index> find_peaks(std::span<const float> correlation) {
  std::vector<std::pair<float, Index>> peaks;
  for (Index index = 1; index + 1 < std::ssize(correlation); ++index) {
    const float before = correlation[index - 1], value = correlation[index], after = correlation[index + 1];
    if (std::abs(value) <= std::abs(before) || std::abs(value) < std::abs(after)) continue;
    const float height = std::abs(value - (after - before) * (after - before) / (8 * (before - 2 * value + after)));
    if (std::isfinite(height)) peaks.emplace_back(height, index);
  }
  std::vector<std::pair<float, Index>> highest(std::min(std::ssize(peaks), max_candidates));
  std::ranges::partial_sort_copy(peaks, highest, std::greater());
  std::vector<Index> indices;
  for (const auto& peak : highest) indices.push_back(peak.second);
  return indices;
}

}  // namespace

Index estimate_delay(std::span<const float> clean, std::span<const float> processed, Index sample_rate) {
  const Index factor = divide_up(sample_rate, 2 * max_lag), margin = max_lag * factor;
  const Index max_length = max_chunks * chunk_size * factor, length = std::min(std::ssize(clean), max_length);
  if (length == 0) return 0;
  const Index first = find_loudest_excerpt(clean, max_length);
  const std::vector<float> reference = copy_excerpt(clean, first, length);
  const std::vector<float> searched = copy_excerpt(processed, first - margin, length + 2 * margin);

  const double reference_energy = compute_dot_product(reference.data(), reference.data(), length);
  const auto compute_product = [&](Index offset) {
    return std::abs(compute_dot_product(reference.data(), &searched[offset], length));
  };
  const auto compute_squared_correlation = [&](Index offset) {
    const double product = compute_product(offset);
    const double energy = reference_energy * compute_dot_product(&searched[offset], &searched[offset], length);
    return energy > 0 ? std::min(product * product / energy, 1 - 1e-6) : 0;
  };

  const double without_delay = compute_squared_correlation(margin);
  std::pair best{without_delay, margin};
  for (const Index peak : find_peaks(compute_cross_correlation(reference, searched, factor))) {
    std::pair<float, Index> refined{};
    for (Index offset = (peak - 1) * factor; offset <= (peak + 1) * factor; ++offset)
      refined = std::max(refined, {compute_product(offset), offset});
    if (refined.second == margin && best.second == margin) return 0;
    best = std::max(best, {compute_squared_correlation(refined.second), refined.second});
  }
  const auto to_si_sdr = [](double squared_correlation) {
    return 10 * std::log10(squared_correlation / (1 - squared_correlation));
  };
  const double min_squared_correlation =
      chance_match_seconds * static_cast<double>(sample_rate) / static_cast<double>(length);
  const bool is_clear =
      best.first >= min_squared_correlation && to_si_sdr(best.first) >= to_si_sdr(without_delay) + min_si_sdr_gain_db;
  return is_clear ? best.second - margin : 0;
}

}  // namespace sonant
