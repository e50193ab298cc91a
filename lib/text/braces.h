#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/reading_report.h"

namespace sonant {

struct TextSpan {
  std::u32string_view text;  // without its braces
  bool is_braced = false;
};

// The stretches of `text` inside and outside braces, in order. A brace without its partner is a TextError.
std::vector<TextSpan> split_at_braces(std::u32string_view text);

// The length in bytes of the pair of braces that `text` starts with, including its content. Zero if there is none.
std::size_t get_braced_length(std::string_view text);

// Removes each brace that has no partner in its paragraph, and records it in `report`.
std::string remove_unpaired_braces(std::string_view text, ReadingReport& report);

// The phones or syllables between spaces.
std::vector<std::string> sounds_in(std::u32string_view text);

}  // namespace sonant
