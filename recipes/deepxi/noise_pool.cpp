#include "deepxi/noise_pool.h"

#include <algorithm>
#include <cmath>

namespace sonant::deepxi {

void Stretch::copy_to(std::span<float> destination) const {
  for (Index first = start; !destination.empty(); first = 0) {
    const Index count = std::min(std::ssize(destination), std::ssize(samples) - first);
    std::copy_n(samples.begin() + first, count, destination.begin());
    if (!less.empty()) {
      for (Index i = 0; i < count; ++i) destination[i] -= less[first + i];
    }
    destination = destination.subspan(count);
  }
}

bool Stretch::is_silent(Index length, float peak) const {
  for (Index i = start; i < std::min(start + length, std::ssize(samples)); ++i) {
    if (std::abs(samples[i] - (less.empty() ? 0 : less[i])) > peak / 1000) return false;
  }
  return true;
}

Stretch noise_of(const Clip& clip, Index start) {
  if (clip.mixture) return {clip.mixture->samples(), start, clip.samples(), clip.mixture->file};
  return {clip.samples(), start, {}, clip.file};
}

NoisePool::NoisePool(std::vector<Clip> clips) : clips_(std::move(clips)) {
  Index end = 0;
  for (const Clip& clip : clips_) ends_.push_back(end += clip.recording.samples);
}

Stretch NoisePool::draw(Index length, Random& random) const {
  Stretch stretch;
  for (int draw = 0; draw < most_draws; ++draw) {
    const Clip& clip = clips_[std::ranges::upper_bound(ends_, random.below(ends_.back())) - ends_.begin()];
    const Index available = clip.recording.samples;
    const bool loops = available < length;
    stretch = noise_of(clip, random.below(loops ? available : available - length + 1));
    if (loops || !stretch.is_silent(length, clip.recording.peak)) break;
  }
  return stretch;
}

}  // namespace sonant::deepxi
