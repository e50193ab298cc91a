#include "core/examples.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/wording.h"

namespace sonant {

std::string list_examples(std::span<const std::string> items) {
  const Index shown_count = std::min<Index>(std::ssize(items), 3), other_count = std::ssize(items) - shown_count;
  return fmt::format("{}{}", fmt::join(items.first(shown_count), ", "),
                     other_count > 0 ? " and " + with_commas(other_count) + " more" : "");
}

}  // namespace sonant
