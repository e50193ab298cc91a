#include "core/wording.h"

#include <fmt/core.h>

#include <cmath>

namespace sonant {

std::string with_commas(Index value) {
  if (std::abs(value) < 1000) return std::to_string(value);
  return fmt::format("{},{:03}", with_commas(value / 1000), std::abs(value % 1000));
}

std::string counted(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string duration_text(double seconds) {
  if (seconds < 10) return fmt::format("{:.3g} s", seconds);
  const Index whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace sonant
