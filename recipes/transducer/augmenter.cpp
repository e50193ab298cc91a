#include "transducer/augmenter.h"

#include <algorithm>
#include <cmath>

namespace sonant::transducer {
namespace {

// A place between two neighbours of an axis.
struct Between {
  Index below = 0, above = 0;
  float share = 0;  // of the one above

  float of(float low, float high) const { return low + share * (high - low); }
};

Between between(double place, Index size) {
  const double inside = std::clamp(place, 0.0, static_cast<double>(size - 1));
  const auto below = static_cast<Index>(inside);
  return {below, std::min(below + 1, size - 1), static_cast<float>(inside - static_cast<double>(below))};
}

Index frames_at(Index frames, double pace) {
  return std::max<Index>(std::lround(static_cast<double>(frames) / pace), 1);
}

}  // namespace

Augmenter::Augmenter(const Settings& settings)
    : augment_(settings.augment), bands_(settings.mel.n_mels), frames_per_second_(settings.frames_per_second()) {
  const Tensor weights = settings.mel.transform(cpu).filterbank.weights;
  for (Index band = 0; band < bands_; ++band) {
    double area = 0, moment = 0;
    for (Index bin = 0; bin < weights.columns(); ++bin) {
      area += weights.data()[band * weights.columns() + bin];
      moment += weights.data()[band * weights.columns() + bin] * static_cast<double>(bin);
    }
    centres_.push_back(moment / area);
  }
}

Index Augmenter::most_frames_from(Index frames) const {
  return frames_at(frames, (1 - augment_.speed) * (1 - augment_.tempo));
}

std::vector<float> Augmenter::perturbed(std::span<const float> features, Random random) const {
  const double speed = 1 + random.uniform(-augment_.speed, augment_.speed);
  const double pace = speed * (1 + random.uniform(-augment_.tempo, augment_.tempo));
  std::vector<Between> sources;
  for (Index band = 0; band < bands_; ++band) {
    const double wanted = centres_[band] / speed;
    const Index above = std::clamp<Index>(std::ranges::lower_bound(centres_, wanted) - centres_.begin(), 1, bands_ - 1);
    const double gap = centres_[above] - centres_[above - 1];  // zero if both hold one and the same bin
    const double place = static_cast<double>(above) - (centres_[above] - wanted) / std::max(gap, 1e-9);
    sources.push_back(between(speed == 1 ? static_cast<double>(band) : place, bands_));
  }

  const Index frames = std::ssize(features) / bands_;
  std::vector<float> result(frames_at(frames, pace) * bands_), mixed(bands_);
  for (Index frame = 0; frame * bands_ < std::ssize(result); ++frame) {
    const Between time = between(static_cast<double>(frame) * pace, frames);
    for (Index band = 0; band < bands_; ++band)
      mixed[band] = time.of(features[time.below * bands_ + band], features[time.above * bands_ + band]);
    for (Index band = 0; const Between& source : sources)
      result[frame * bands_ + band++] = source.of(mixed[source.below], mixed[source.above]);
  }
  return result;
}

void Augmenter::mask(std::span<float> features, Random random) const {
  const Index frames = std::ssize(features) / bands_;
  const auto draw_run = [&](double widest, Index size) {
    const Index width = random.below(std::min<Index>(std::lround(widest), size) + 1);
    return std::pair(random.below(size - width + 1), width);
  };
  for (Index mask = 0; mask < augment_.band_masks; ++mask) {
    const auto [first, width] = draw_run(augment_.band_mask_share * static_cast<double>(bands_), bands_);
    for (Index frame = 0; frame < frames; ++frame)
      std::ranges::fill(features.subspan(frame * bands_ + first, width), 0);
  }
  const double expected = augment_.time_masks * static_cast<double>(frames) / frames_per_second_;
  for (auto left = static_cast<Index>(expected + random.uniform()); left > 0; --left) {
    const auto [first, width] = draw_run(augment_.time_mask_seconds * frames_per_second_, frames);
    std::ranges::fill(features.subspan(first * bands_, width * bands_), 0);
  }
}

}  // namespace sonant::transducer
