#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/random.h"
#include "deepxi/folders.h"

namespace sonant::deepxi {

// How often a silent stretch is drawn again.
constexpr int most_draws = 20;

// A signal from `start` on, and round again if it runs out.
struct Stretch {
  std::span<const float> samples;
  Index start = 0;
  std::span<const float> less;  // if not empty, as long as `samples` and taken from them
  std::string_view file;

  void copy_to(std::span<float> destination) const;

  // Whether it stays 60 dB below `peak`. Scaled to an SNR, that would be amplified codec noise or nothing at all.
  bool is_silent(Index length, float peak) const;
};

// A noise clip itself; or, for the speech of a pair, what its mixture adds to it.
Stretch noise_of(const Clip& clip, Index start);

// Draws noise in proportion to its duration, passing over silent stretches.
class NoisePool {
 public:
  explicit NoisePool(std::vector<Clip> clips);
  Stretch draw(Index length, Random& random) const;

 private:
  std::vector<Clip> clips_;
  std::vector<Index> ends_;  // of each clip, were they laid end to end
};

}  // namespace sonant::deepxi
