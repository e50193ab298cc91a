#pragma once

#include <span>

#include "core/types.h"

namespace sonant {

struct SampleRange {
  Index begin = 0, end = 0;

  Index size() const { return end - begin; }
  std::span<const float> of(std::span<const float> samples) const { return samples.subspan(begin, size()); }
};

// What remains without the start and end that lie `threshold_db` or more below the loudest part. As in librosa, levels
// are those of centred frames of 2,048 samples, 512 apart. A recording that is silent throughout is kept whole.
// With `ignores_dc_offset`, a frame's level is its variance, so that silence at a constant offset is trimmed too.
SampleRange trim_silence(std::span<const float> samples, double threshold_db, bool ignores_dc_offset = false);

}  // namespace sonant
