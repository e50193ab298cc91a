#include "data/array_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/wording.h"
#include "io/npy.h"

namespace sonant {
namespace {

float largest_value(ArrayContent content) {
  if (content == ArrayContent::standardized_mel) return 1000;  // a band may have next to no deviation
  return content == ArrayContent::waveform ? largest_sample : largest_log_mel;
}

}  // namespace

MonoAudio read_array(const fs::path& path, ArrayContent content, const std::string& fix) {
  const std::size_t axes = content == ArrayContent::waveform ? 1 : 2;
  std::vector<Index> shape;
  std::vector<float> values;
  try {
    const NpyFile file(path);
    shape = file.shape();
    values = file.floats();
  } catch (const Error& cause) {
    AudioError error(path, unreadable_array, cause.what(), fix);
    error.from_system = true;  // which it may be, so the cache must not remember it
    throw error;
  }
  if (shape.size() != axes || values.empty()) {
    throw AudioError(path, misshapen_array,
                     fmt::format("[{}], not {}", fmt::join(shape, ", "), axes == 1 ? "[samples]" : "[rows, bands]"),
                     fix);
  }
  const Index columns = axes == 1 ? 1 : shape[1];
  const float largest = largest_value(content);
  const auto bad = std::ranges::find_if_not(values, [&](float value) { return std::abs(value) <= largest; });
  if (bad != values.end()) {
    const std::string value = std::isnan(*bad) ? "NaN" : std::isinf(*bad) ? "infinity" : fmt::format("{:g}", *bad);
    throw AudioError(path,
                     std::isfinite(*bad) ? "the array holds values that are far too large"
                                         : "the array holds values that are not finite",
                     fmt::format("{} in row {}", value, (bad - values.begin()) / columns), fix);
  }
  return {std::move(values), no_resampling, columns};
}

std::optional<Finding> misfit_of_bands(Index bands, const MelDefinition& definition) {
  if (bands == definition.n_mels) return std::nullopt;
  return Finding{.problem = "the mel's bands are not audio.n_mels",
                 .found = counted(bands, "band"),
                 .expected = counted(definition.n_mels, "band")};
}

std::optional<Finding> misfit_of_frames(Index frames, Index samples, const MelDefinition& definition) {
  if (definition.fits(samples, frames)) return std::nullopt;
  return Finding{
      .problem = "the mel's frames do not fit its waveform and audio.hop",
      .found = counted(frames, "frame"),
      .expected = fmt::format("{}, for {} at audio.hop={}", counted(divide_up(samples, definition.hop), "frame"),
                              counted(samples, "sample"), definition.hop)};
}

}  // namespace sonant
