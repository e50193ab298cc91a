#pragma once

#include <unicode/uversion.h>

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace U_ICU_NAMESPACE {
class RegexPattern;
}

namespace sonant {

// The full match at index 0, followed by the capture groups. A group that did not participate is empty.
using Match = std::vector<std::string_view>;

// An ICU regular expression that is matched at the start of UTF-8 text. Matching is thread-safe.
class Pattern {
 public:
  // Only the first `max_bytes` of a text are examined, which bounds the time of each match.
  explicit Pattern(std::string_view expression, std::size_t max_bytes = 256);
  ~Pattern();

  std::optional<Match> match_prefix(std::string_view text) const;

 private:
  std::unique_ptr<icu::RegexPattern> pattern_;
  std::size_t max_bytes_;
};

}  // namespace sonant
