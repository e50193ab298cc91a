#pragma once

#include <string>
#include <string_view>

namespace sonant {

// Text from outside, in NFC. Bytes that are not UTF-8 are a TextError.
std::u32string decode_text(std::string_view text);

std::string to_utf8(char32_t character);
std::string to_utf8(std::u32string_view text);

struct Utf8Character {
  char32_t value = 0;
  std::size_t size = 0;  // In bytes.
};

// The first character of UTF-8 text: zero if the text is empty, and U+FFFD if it is ill-formed.
Utf8Character get_first_character(std::string_view text);

// The canonical decomposition and the compatibility composition of one character.
std::u32string to_nfd(char32_t character);
std::u32string to_nfkc(char32_t character);

// "ü" (U+00FC)
std::string describe_character(char32_t character);

bool is_letter(char32_t character);  // of any script, or a mark that combines with one
bool is_space(char32_t character);   // or a control character
bool is_invisible(char32_t character);
bool is_punctuation(char32_t character);
bool is_numeral(char32_t character);  // a digit of any script, a fraction or a superscript
bool is_hanzi(char32_t character);
constexpr bool is_digit(char32_t character) { return character >= '0' && character <= '9'; }
constexpr bool is_among(char32_t character, std::u32string_view set) { return set.find(character) != set.npos; }

// The character at `place`, or zero outside the text.
constexpr char32_t character_at(std::u32string_view text, std::size_t place) {
  return place < text.size() ? text[place] : 0;
}

char32_t to_lower(char32_t character);

// Takes the accents off Latin letters and spells the likes of ß and æ in ASCII. Other scripts stay as they are.
std::u32string fold_accents(std::u32string_view text);

// Appends `character`, or its plain form if it is a quote, a dash, an ellipsis or a space. Omits an invisible one.
void append_plain_character(char32_t character, std::u32string& text);

// Lower case, with plain quotes, dashes, dots and spaces, and nothing invisible.
std::u32string plain_text(std::u32string_view text);

}  // namespace sonant
