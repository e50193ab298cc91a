#pragma once

#include <string>
#include <string_view>

#include "text/english_numbers.h"

namespace sonant {

// Version 1 of the English rules, which reproduces the tokens of the runs that were trained with it. It spells out the
// numbers, abbreviations, & and % of lower-case text. The current rules are in english/normalizer.h.
std::u32string expand_english(std::u32string_view text, EnglishStyle style);

// Whether a full stop after this lower-case word belongs to it.
bool is_abbreviation(std::u32string_view word);

}  // namespace sonant
