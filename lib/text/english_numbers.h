#pragma once

#include <string>
#include <string_view>

#include "core/types.h"

namespace sonant {

// `toolkit` is the wording that imported models were trained on: "one thousand, twenty-one" and "misess". `plain`
// brings in no punctuation, which a small corpus's table might lack.
enum class EnglishStyle { plain, toolkit };

std::string spell_cardinal(Index value, EnglishStyle style);
std::string spell_digits(std::string_view digits);

// The halves of a year, or hours and minutes: "nineteen oh five". `if_round` replaces a `second` of zero.
std::string spell_pair(Index first, Index second, const char* if_round, EnglishStyle style);

// These inflect the last word of a spelled number: "twenty first", "nineteen sixties".
std::string make_ordinal(std::string words);
std::string make_plural(std::string words);

// The text after "thousand", and between dollars and cents.
const char* get_group_separator(EnglishStyle style);

// The declarations below are version 1 of the rules; see TextRules::version.

struct SpokenNumber {
  std::string words;
  std::size_t length = 0;  // of what was read, in characters
};

// Whether lower-case `text` begins with a digit, or with a currency sign or a point before one.
bool starts_with_number(std::u32string_view text);

// The cardinal, decimal, year, ordinal, time, percentage or sum of money that such a text begins with.
SpokenNumber speak_english_number(std::u32string_view text, EnglishStyle style);

}  // namespace sonant
