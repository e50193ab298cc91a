#include "text/braces.h"

#include <algorithm>

#include "text/reading.h"
#include "text/unicode.h"

namespace sonant {
namespace {

// A sentence is never cut within braces, so this bounds the decoder's input.
constexpr std::size_t max_braced_bytes = 4096;

TextError make_unpaired_brace_error(const std::string& excerpt) {
  return {"a brace has no partner", '"' + excerpt + '"',
          "put sounds between a pair of braces, such as {HH AH0} or {ni2 hao3}, or remove the brace"};
}

}  // namespace

std::vector<TextSpan> split_at_braces(std::u32string_view text) {
  const auto next_brace = [&](std::size_t from) {
    return static_cast<std::size_t>(
        std::find_if(text.begin() + from, text.end(), [](char32_t next) { return next == '{' || next == '}'; }) -
        text.begin());
  };
  std::vector<TextSpan> spans;
  while (!text.empty()) {
    const std::size_t open = next_brace(0);
    if (open > 0) spans.push_back({text.substr(0, open), false});
    if (open == text.size()) break;
    const std::size_t close = next_brace(open + 1);
    if (text[open] != '{' || character_at(text, close) != '}')
      throw make_unpaired_brace_error(to_utf8(text.substr(open, 20)));
    spans.push_back({text.substr(open + 1, close - open - 1), true});
    text.remove_prefix(close + 1);
  }
  return spans;
}

std::size_t get_braced_length(std::string_view text) {
  if (!text.starts_with('{')) return 0;
  const std::size_t close = text.substr(0, max_braced_bytes).find_first_of("{}", 1);
  return close != text.npos && text[close] == '}' && !text.substr(0, close).contains("\n\n") ? close + 1 : 0;
}

std::string remove_unpaired_braces(std::string_view text, ReadingReport& report) {
  std::string paired;
  for (std::size_t index = 0; (index = text.find_first_of("{}")) != text.npos;) {
    const std::size_t length = get_braced_length(text.substr(index));
    if (length == 0) report.add_skipped(make_unpaired_brace_error(std::string(1, text[index])));
    paired += text.substr(0, index + length);
    text.remove_prefix(index + std::max(length, 1UZ));
  }
  return paired.append(text);
}

std::vector<std::string> sounds_in(std::u32string_view text) {
  std::vector<std::string> sounds;
  for (auto begin = text.begin(); (begin = std::find_if_not(begin, text.end(), is_space)) != text.end();) {
    const auto end = std::find_if(begin, text.end(), is_space);
    sounds.push_back(to_utf8({begin, end}));
    begin = end;
  }
  return sounds;
}

}  // namespace sonant
