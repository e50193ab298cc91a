#include "text/pattern.h"

#include <fmt/core.h>
#include <unicode/regex.h>
#include <unicode/utext.h>

#include <cstdint>

#include "core/error.h"

namespace sonant {

Pattern::Pattern(std::string_view expression, std::size_t max_bytes) : max_bytes_(max_bytes) {
  UErrorCode status = U_ZERO_ERROR;
  pattern_.reset(icu::RegexPattern::compile(icu::UnicodeString::fromUTF8(expression), 0, status));
  if (U_FAILURE(status)) throw Error(fmt::format("Pattern: cannot compile {}: {}", expression, u_errorName(status)));
}

Pattern::~Pattern() = default;

std::optional<Match> Pattern::match_prefix(std::string_view text) const {
  text = text.substr(0, max_bytes_);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUTextPointer input(utext_openUTF8(nullptr, text.data(), std::ssize(text), &status));
  const std::unique_ptr<icu::RegexMatcher> matcher(pattern_->matcher(status));
  if (matcher->reset(input.getAlias()).lookingAt(status) == 0) return std::nullopt;
  Match match;
  for (std::int32_t group = 0; group <= matcher->groupCount(); ++group) {
    const std::int32_t begin = matcher->start(group, status), end = matcher->end(group, status);
    match.push_back(begin < 0 ? std::string_view() : text.substr(begin, end - begin));
  }
  return match;
}

}  // namespace sonant
