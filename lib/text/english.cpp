#include "text/english.h"

#include <algorithm>

#include "text/unicode.h"

namespace sonant {
namespace {

struct Abbreviation {
  std::u32string_view written;
  std::string_view spoken;
};

constexpr Abbreviation abbreviations[] = {
    {U"capt", "captain"}, {U"co", "company"},    {U"col", "colonel"},    {U"dr", "doctor"},    {U"drs", "doctors"},
    {U"esq", "esquire"},  {U"etc", "et cetera"}, {U"ft", "fort"},        {U"gen", "general"},  {U"hon", "honorable"},
    {U"jr", "junior"},    {U"lt", "lieutenant"}, {U"ltd", "limited"},    {U"maj", "major"},    {U"mr", "mister"},
    {U"mrs", "missus"},   {U"ms", "miz"},        {U"prof", "professor"}, {U"rev", "reverend"}, {U"sgt", "sergeant"},
    {U"st", "saint"},     {U"vs", "versus"}};

// Empty if the word is no abbreviation.
std::string_view in_full(std::u32string_view word, EnglishStyle style) {
  if (style == EnglishStyle::toolkit && word == U"mrs") return "misess";
  const Abbreviation* abbreviation = std::ranges::find(abbreviations, word, &Abbreviation::written);
  return abbreviation == std::end(abbreviations) ? "" : abbreviation->spoken;
}

}  // namespace

bool is_abbreviation(std::u32string_view word) { return !in_full(word, EnglishStyle::plain).empty(); }

std::u32string expand_english(std::u32string_view text, EnglishStyle style) {
  std::u32string expanded;
  expanded.reserve(text.size());
  // Puts `words` for the next `length` characters, apart from any letters on either side.
  const auto replace = [&](std::size_t length, std::string_view words) {
    if (!expanded.empty() && is_letter(expanded.back())) expanded += ' ';
    expanded.append(words.begin(), words.end());
    text.remove_prefix(length);
    if (is_letter(character_at(text, 0))) expanded += ' ';
  };
  const auto copy = [&](std::size_t length) {
    expanded += text.substr(0, length);
    text.remove_prefix(length);
  };
  while (!text.empty()) {
    const bool starts_word = expanded.empty() || is_among(expanded.back(), U" (\"");
    if (const std::size_t length = std::ranges::find_if_not(text, is_letter) - text.begin(); length > 0) {
      const std::string_view words = character_at(text, length) == '.' ? in_full(text.substr(0, length), style) : "";
      if (words.empty()) {
        copy(length);
      } else {
        replace(length + 1 == text.size() ? length : length + 1, words);  // a last stop also ends the sentence
      }
    } else if (starts_with_number(text) && (text[0] != '.' || starts_word)) {
      const SpokenNumber number = speak_english_number(text, style);
      replace(number.length, number.words);
    } else if (text[0] == '-' && starts_word && is_digit(character_at(text, 1))) {
      replace(1, "minus");
    } else if (text[0] == '&' || text[0] == '%') {
      replace(1, text[0] == '&' ? "and" : "percent");
    } else {
      copy(1);
    }
  }
  return expanded;
}

}  // namespace sonant
