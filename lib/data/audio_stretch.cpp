#include "data/audio_stretch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sonant {
namespace {

constexpr double max_overshoot_seconds = 0.5;  // the default of Kaldi's `extract-segments --max-overshoot`

}  // namespace

MonoAudio AudioStretch::cut_from(const MonoAudio& recording) const {
  const auto rate = static_cast<double>(recording.sample_rate);
  const double seconds = static_cast<double>(recording.samples.size()) / rate;
  const double from = start.value_or(0), to = end.value_or(seconds);
  if (from >= seconds || to > seconds + max_overshoot_seconds) {
    throw AudioError(path, "the segment lies beyond its recording",
                     fmt::format("{:g} s to {} of {}, which lasts {:g} s", from,
                                 end ? fmt::format("{:g} s", to) : "the end", path.filename().string(), seconds),
                     "correct the segment's times; an end of -1 is the recording's");
  }
  const auto sample_at = [&](double time) {
    return recording.samples.begin() + std::llround(std::clamp(time, 0.0, seconds) * rate);
  };
  return {{sample_at(from), sample_at(std::max(from, to))}, recording.sample_rate, recording.source_channels};
}

}  // namespace sonant
