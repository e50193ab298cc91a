#pragma once

#include <string>
#include <string_view>
#include <vector>

// Mandarin text with Baker's break marks, #1 to #4, each after its character and before any punctuation.
namespace sonant {

inline constexpr const char* no_break = "#0";

// A character, or pinyin in braces.
struct ProsodyUnit {
  std::string text;
  std::string punctuation;  // all that lies before the next unit
  std::string mark;         // or empty
  std::size_t end = 0;      // in the text
  bool takes_mark = true;   // not a letter or a digit, whose reading a mark would change
};

// A # that is not a mark is a TextError.
std::vector<ProsodyUnit> split_prosody_units(std::u32string_view text);

// Puts marks[i] after each unit that has none, unless it is `no_break`.
std::string insert_marks(std::u32string_view text, const std::vector<ProsodyUnit>& units,
                         const std::vector<std::string>& marks);

// The level of the mark that `text` begins with, from 1 to 4. Any other # is a TextError.
int mark_level(std::u32string_view text);

}  // namespace sonant
