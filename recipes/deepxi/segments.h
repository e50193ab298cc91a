#pragma once

#include <span>
#include <vector>

#include "core/types.h"

namespace sonant::deepxi {

struct SampleRange {
  Index start = 0, length = 0;

  std::span<const float> slice(std::span<const float> samples) const { return samples.subspan(start, length); }
};

// Divides `speech` into the fewest equal segments of at most `max_length` samples, and omits those that are silent
// relative to its peak. Only empty `speech` gives no segment.
std::vector<SampleRange> split_into_segments(std::span<const float> speech, Index max_length);

}  // namespace sonant::deepxi
