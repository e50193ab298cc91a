#pragma once

#include <vector>

#include "audio/audio_file.h"
#include "audio/resampler.h"

namespace sonant::transducer {

// A recording of any length as mono pieces at `sample_rate`, which add up to the whole. Only one is held at a time.
class PieceReader {
 public:
  PieceReader(const fs::path& path, Index sample_rate, double most_seconds);

  // All that is left if that fits, and otherwise as far as the deepest pause after the first third; empty at the end.
  // Throws what AudioReader does.
  std::vector<float> next();

 private:
  Index deepest_pause() const;

  AudioReader reader_;
  Resampler resampler_;
  Index sample_rate_, most_samples_;
  std::vector<float> pending_;
  bool has_ended_ = false;
};

}  // namespace sonant::transducer
