#include "deepxi/segments.h"

#include <algorithm>
#include <cmath>

#include "deepxi/noise_pool.h"

namespace sonant::deepxi {

std::vector<SampleRange> split_into_segments(std::span<const float> speech, Index max_length) {
  const Index length = std::ssize(speech), count = divide_up(length, max_length);
  if (count == 1) return {{0, length}};
  const float peak =
      std::ranges::fold_left(speech, 0.0F, [](float max, float sample) { return std::max(max, std::abs(sample)); });
  std::vector<SampleRange> segments;
  for (Index index = 0; index < count; ++index) {
    const Index start = length * index / count, end = length * (index + 1) / count;
    if (peak == 0 || !Stretch{speech, start}.is_silent(end - start, peak)) segments.push_back({start, end - start});
  }
  return segments;
}

}  // namespace sonant::deepxi
