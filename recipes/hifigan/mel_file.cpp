#include "hifigan/mel_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.h"
#include "data/array_file.h"

namespace sonant::hifigan {
namespace {

// In natural-log units. Full-scale audio peaks near 2, and loud speech has a mean near -4. A voice's predictions can
// fall slightly below the floor.
constexpr double max_plausible_value = 5, max_plausible_mean = -0.75, floor_margin = 4;

std::string find_range_problem(const std::vector<float>& values, const MelDefinition& definition) {
  const auto [min, max] = std::ranges::minmax(values);
  const double scale = definition.to_natural_log(), floor = definition.silence();
  const double mean = std::reduce(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  const std::string range = fmt::format("values from {:.3g} to {:.3g}", min, max);
  if (min == max) return "";
  if (scale * (floor - min) > floor_margin || scale * max > max_plausible_value) return range + ", as in decibels";
  if (scale * mean > max_plausible_mean)
    return fmt::format("{} with a mean of {:.2f}, as if standardised or normalised", range, mean);
  const bool is_clipped = std::ranges::count(values, min) >= std::max<Index>(std::ssize(values) / 100, 10);
  return is_clipped && scale * (min - floor) > floor_margin ? range + ", clipped at another floor" : "";
}

}  // namespace

std::string describe_expected_scale(const MelDefinition& definition) {
  return fmt::format("give the {} logarithms of the mel's bands, with a floor of {:.3g} and not normalised",
                     definition.to_natural_log() == 1 ? "natural" : "base-10", definition.silence());
}

std::string misfit_text(const std::string& whose, const MelDefinition& given, const MelDefinition& wanted) {
  return fmt::format(
      "{} has mels of another definition than the vocoder\n  found     {}\n  expected  {}\n"
      "  fix       use a vocoder that was trained with the same audio.* settings",
      whose, given.text(), wanted.text());
}

MelFile::MelFile(const fs::path& path, const MelDefinition& wanted) : path_(path), file_(path) {
  for (const fs::path& beside : {own_definition_path(path), folder_definition_path(path.parent_path())}) {
    if (has_definition_ || !fs::exists(beside)) continue;
    has_definition_ = true;
    if (const MelDefinition given = MelDefinition::from_file(beside); given != wanted)
      throw DataError(misfit_text(fmt::format("{}, by {},", path.string(), beside.filename().string()), given, wanted));
  }
  const Shape& shape = file_.shape();
  const bool is_matrix = (shape.size() == 2 || (shape.size() == 3 && shape[0] == 1)) && count_of(shape) > 0;
  if (!is_matrix || (shape[shape.size() - 2] != wanted.n_mels && shape.back() != wanted.n_mels)) {
    throw DataError(fmt::format(
        "{0} has the shape {1}, but the vocoder takes {2} bands; give a mel [frames, {2}] or [1, {2}, frames] with {3}",
        path.string(), shape_text(shape), wanted.n_mels, wanted.text()));
  }
  // A square one is read as its writer is likeliest to have meant.
  frame_axis_ = shape.size() == 2 ? (shape[1] == wanted.n_mels ? 0 : 1) : (shape[1] == wanted.n_mels ? 2 : 1);
  const std::vector<float> values = sample_values();
  if (values.empty()) return;
  if (const auto [min, max] = std::ranges::minmax(values); min >= 0 && max > 0) {
    throw DataError(fmt::format("{} has only positive values or zeros, in the range {:.3g} to {:.3g}; {}",
                                path.string(), min, max, describe_expected_scale(wanted)));
  }
  range_problem_ = find_range_problem(values, wanted);
}

// Returns the finite values of frames that are spread over the whole mel, whose start may be silence.
std::vector<float> MelFile::sample_values() const {
  constexpr Index max_frame_count = 200;
  std::vector<float> values;
  for (Index frame = 0; frame < frames(); frame += divide_up(frames(), max_frame_count))
    values.append_range(file_.floats_along(frame_axis_, frame, 1));
  std::erase_if(values, [](float value) { return !std::isfinite(value); });
  return values;
}

std::vector<float> MelFile::read(Index first, Index count) const {
  std::vector<float> mel = file_.floats_along(frame_axis_, first, count);
  const auto wild = std::ranges::find_if_not(mel, [](float value) { return std::abs(value) <= largest_log_mel; });
  if (wild == mel.end()) return mel;
  throw DataError(fmt::format("{} holds {} in frame {}; give the logarithms of the mel's bands", path_.string(), *wild,
                              first + (wild - mel.begin()) * count / std::ssize(mel)));
}

}  // namespace sonant::hifigan
