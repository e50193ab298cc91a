#pragma once

#include <string>
#include <string_view>

#include "text/english_numbers.h"

namespace sonant::english {

struct NormalizerOptions {
  EnglishStyle style = EnglishStyle::plain;
  bool spells_initialisms = true;  // A recogniser writes FBI as one word.
};

// Replaces numbers, quantities, dates, abbreviations, addresses and symbols by the words that a reader would say. Other
// words keep their case, paragraphs stay separated by a blank line, and text in braces is unchanged. A period remains
// only where it ends a sentence or follows an initial.
std::string normalize(std::u32string_view text, const NormalizerOptions& options);

}  // namespace sonant::english
