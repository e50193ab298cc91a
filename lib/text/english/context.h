#pragma once

#include <string>
#include <string_view>

#include "text/ascii.h"
#include "text/english_numbers.h"

namespace sonant::english {

// A position in UTF-8 text that has plain typography, single spaces, and a line break only between paragraphs.
struct Context {
  std::string_view before, rest;
  EnglishStyle style = EnglishStyle::plain;
  bool follows_number = false;  // `before` ends with a number, possibly with its unit and one space.

  // The space-separated token that is `distance` tokens back in the same paragraph, without opening quotes or brackets
  // but with its trailing punctuation. Empty if there is none.
  std::string_view get_previous_token(Index distance = 1) const;
};

// `words` replace the first `length` bytes of Context::rest.
struct Expansion {
  std::string words;
  std::size_t length = 0;
  bool is_number = false;
};

// The ASCII letters after the space that `text` starts with. Empty if it does not start with a space.
std::string_view get_next_word(std::string_view text);

// Whether `word` starts with a capital letter.
bool is_capitalized(std::string_view word);

// Whether `word` is a pronoun, article, preposition, conjunction, auxiliary verb or similar word, which is not a name.
bool is_function_word(std::string_view word);

// What can follow an abbreviation within its sentence.
enum class Continuation {
  anything,   // Mr. Smith
  name,       // U.S. Army, but not a capitalised function word
  lower_case  // 6 ft. tall
};

// 1 if `text` starts with a period that only marks an abbreviation, and 0 if it has no period or one that also ends the
// sentence.
std::size_t get_period_length(std::string_view text, Continuation continuation);

// "f b i" for FBI. Characters that are not ASCII letters are omitted.
std::string spell_letters(std::string_view letters);

// The value of at most 18 ASCII digits.
Index parse_digits(std::string_view digits);

}  // namespace sonant::english
