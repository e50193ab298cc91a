#include "transducer/pieces.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace sonant::transducer {

PieceReader::PieceReader(const fs::path& path, Index sample_rate, double most_seconds)
    : reader_(path),
      resampler_(reader_.format().sample_rate, sample_rate),
      sample_rate_(sample_rate),
      most_samples_(std::lround(most_seconds * static_cast<double>(sample_rate))) {}

std::vector<float> PieceReader::next() {
  // A second more than fits, so that the last piece is not a stub.
  while (!has_ended_ && std::ssize(pending_) <= most_samples_ + sample_rate_) {
    const std::vector<float> block = reader_.read_mean(reader_.format().sample_rate);
    has_ended_ = block.empty();
    const std::vector<float> resampled = resampler_.process(block, has_ended_);
    pending_.insert(pending_.end(), resampled.begin(), resampled.end());
  }
  if (std::ssize(pending_) <= most_samples_) return std::exchange(pending_, {});
  const auto cut = pending_.begin() + deepest_pause();
  std::vector<float> piece(pending_.begin(), cut);
  pending_.erase(pending_.begin(), cut);
  return piece;
}

// The middle of the quietest 0.4 s, which is longer than the closure of any consonant.
Index PieceReader::deepest_pause() const {
  constexpr Index half_window = 20, shortest_rest = 60;  // so that a rest of steady noise is known as such
  const Index hop = sample_rate_ / 100, hops = std::ssize(pending_) / hop;
  std::vector<double> levels_before(hops + 1);
  for (Index place = 0; place < hops; ++place) {
    const auto first = pending_.begin() + place * hop;
    levels_before[place + 1] = levels_before[place] + std::sqrt(std::inner_product(first, first + hop, first, 0.0));
  }
  const auto level_around = [&](Index place) {
    return levels_before[place + half_window] - levels_before[place - half_window];
  };
  Index best = most_samples_ / hop / 3;
  for (Index place = best; place <= std::min(most_samples_ / hop, hops - shortest_rest); ++place)
    if (level_around(place) <= level_around(best)) best = place;
  return best * hop;
}

}  // namespace sonant::transducer
