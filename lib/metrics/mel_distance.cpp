#include "metrics/mel_distance.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "core/error.h"
#include "core/lanes.h"
#include "core/vectors.h"

namespace sonant {
namespace {

constexpr Index coefficients = 13;

// [coefficients, frames]. Those that too few bands cannot give are zero.
std::vector<float> cepstra_of(std::span<const float> mel, Index bands) {
  const Index frames = std::ssize(mel) / bands;
  const auto width = static_cast<double>(bands);
  std::vector<float> cepstra(coefficients * frames), cosine(bands);
  for (Index order = 1; order <= std::min(coefficients, bands - 1); ++order) {
    for (Index band = 0; band < bands; ++band) {
      const double angle = std::numbers::pi * static_cast<double>(order * (2 * band + 1)) / (2 * width);
      cosine[band] = static_cast<float>(2 * std::cos(angle) / width);
    }
    for (Index frame = 0; frame < frames; ++frame) {
      const float* values = mel.data() + frame * bands;
      cepstra[(order - 1) * frames + frame] = Lanes{}.sum(bands, [&](Index i) { return cosine[i] * values[i]; });
    }
  }
  return cepstra;
}

// From one frame of `first` to each frame of `second`.
void measure_distances(const std::vector<float>& first, Index frame, const std::vector<float>& second,
                       std::vector<float>& distances) {
  const Index rows = std::ssize(first) / coefficients, columns = std::ssize(distances);
  vectorized([&] {
    Lanes{}.column_sums(
        coefficients, columns,
        [&](Index order, Index column) {
          const float difference = first[order * rows + frame] - second[order * columns + column];
          return difference * difference;
        },
        [&](Index column, float squares) { distances[column] = std::sqrt(squares); });
  });
}

// Sakoe and Chiba's symmetric warping. A diagonal move counts twice, so every path has the same total weight, and the
// cheapest path is also the one with the lowest mean.
double mean_warped_distance(const std::vector<float>& first, const std::vector<float>& second) {
  constexpr double unreachable = std::numeric_limits<double>::infinity();
  const Index rows = std::ssize(first) / coefficients, columns = std::ssize(second) / coefficients;
  std::vector<float> distances(columns);
  std::vector<double> costs(columns, unreachable);
  for (Index row = 0; row < rows; ++row) {
    measure_distances(first, row, second, distances);
    double diagonal = row == 0 ? 0 : unreachable, left = unreachable;
    for (Index column = 0; column < columns; ++column) {
      const double distance = distances[column], above = costs[column];
      left = costs[column] = std::min(std::min(diagonal + distance, above), left) + distance;
      diagonal = above;
    }
  }
  return costs.back() / static_cast<double>(rows + columns);
}

}  // namespace

double compute_mel_distance(std::span<const float> first, std::span<const float> second, Index bands,
                            double to_natural_log) {
  if (bands < 1 || first.empty() || second.empty() || std::ssize(first) % bands + std::ssize(second) % bands != 0) {
    throw Error(
        fmt::format("compute_mel_distance requires whole frames of {} bands, one or more, but the mels have {} "
                    "and {} values",
                    bands, first.size(), second.size()));
  }
  constexpr double to_decibels = 10 / std::numbers::ln10 * std::numbers::sqrt2;
  return to_decibels * to_natural_log * mean_warped_distance(cepstra_of(first, bands), cepstra_of(second, bands));
}

double compute_voice_error(double matched_distance, double mismatched_distance, double focus) {
  constexpr double aligned_focus = 0.5;
  return matched_distance / mismatched_distance / std::min(focus / aligned_focus, 1.0);
}

}  // namespace sonant
