#include "data/histogram.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/wording.h"

namespace sonant {
namespace {

constexpr Index most_bins = 10, longest_bar = 30;
constexpr double narrowest_bin = 0.1;

// A value on a limit belongs above it, however the division rounds.
Index bin_of(double value, double width) { return static_cast<Index>(std::floor(value / width + 1e-9)); }

double round_width(double lowest, double highest) {
  for (double scale = narrowest_bin;; scale *= 10) {
    for (const double width : {scale, 2 * scale, 5 * scale})
      if (bin_of(highest, width) - bin_of(lowest, width) < most_bins) return width;
  }
}

}  // namespace

std::string histogram_text(std::span<const double> values, std::string_view unit) {
  if (values.empty()) return "";
  const auto [lowest, highest] = std::ranges::minmax(values);
  const double width = round_width(lowest, highest);
  const Index first = bin_of(lowest, width);
  std::vector<Index> counts(bin_of(highest, width) - first + 1);
  for (const double value : values) ++counts[bin_of(value, width) - first];

  const Index fullest = std::ranges::max(counts);
  std::string text;
  for (Index bin = first; const Index count : counts) {
    const double limit = static_cast<double>(bin++) * width;
    text += fmt::format("{}{:>5g} - {:<3g} {}  {:<{}}  {}", text.empty() ? "" : "\n", limit, limit + width, unit,
                        std::string(divide_up(count * longest_bar, fullest), '#'), longest_bar, with_commas(count));
  }
  return text;
}

}  // namespace sonant
