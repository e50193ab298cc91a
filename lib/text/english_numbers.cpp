#include "text/english_numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "text/unicode.h"
#include "text/written_number.h"

namespace sonant {
namespace {

constexpr const char* small_numbers[] = {
    "zero", "one",    "two",    "three",    "four",     "five",    "six",     "seven",     "eight",    "nine",
    "ten",  "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"};
constexpr const char* tens[] = {"", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"};
constexpr std::pair<Index, const char*> scales[] = {{1'000'000'000'000, "trillion"},
                                                    {1'000'000'000, "billion"},
                                                    {1'000'000, "million"},
                                                    {1000, "thousand"},
                                                    {100, "hundred"}};
constexpr std::pair<std::string_view, std::string_view> ordinal_endings[] = {
    {"one", "first"},    {"two", "second"}, {"three", "third"}, {"ve", "fth"},
    {"eight", "eighth"}, {"nine", "ninth"}, {"y", "ieth"}};

struct Currency {
  char32_t sign;
  const char *unit, *units, *hundredth, *hundredths;
};
constexpr Currency currencies[] = {{'$', "dollar", "dollars", "cent", "cents"},
                                   {U'£', "pound", "pounds", "penny", "pence"},
                                   {U'€', "euro", "euros", "cent", "cents"}};

const Currency* currency_of(char32_t sign) {
  const Currency* currency = std::ranges::find(currencies, sign, &Currency::sign);
  return currency == std::end(currencies) ? nullptr : currency;
}

bool starts_with_word(std::u32string_view text, std::u32string_view word) {
  return text.starts_with(word) && !is_letter(character_at(text, word.size()));
}

std::string decimal(const WrittenNumber& number, EnglishStyle style) {
  const std::string whole = number.is_amount() ? spell_cardinal(number.amount(), style) : spell_digits(number.whole);
  return number.fraction.empty() ? whole : whole + " point " + spell_digits(number.fraction);
}

std::string year_or_decimal(const WrittenNumber& number, EnglishStyle style) {
  const Index year = number.is_amount() && number.fraction.empty() && !number.has_commas ? number.amount() : 0;
  if (year <= 1000 || year >= 3000) return decimal(number, style);
  if (year >= 2000 && year < 2010) return spell_cardinal(year, EnglishStyle::plain);
  return spell_pair(year / 100, year % 100, "hundred", style);
}

// `text` follows the sign.
SpokenNumber money(std::u32string_view text, const Currency& currency, EnglishStyle style) {
  const WrittenNumber number = scan_number(text);
  for (const std::u32string_view scale : {U" thousand", U" million", U" billion", U" trillion"}) {
    if (starts_with_word(text.substr(number.length), scale))
      return {decimal(number, style) + to_utf8(scale) + ' ' + currency.units, number.length + scale.size()};
  }
  if (!number.is_amount() || number.fraction.size() > 2)
    return {decimal(number, style) + ' ' + currency.units, number.length};
  const Index units = number.amount(), hundredths = std::stoll((number.fraction + "00").substr(0, 2));
  const std::string large = spell_cardinal(units, style) + ' ' + (units == 1 ? currency.unit : currency.units);
  const std::string small =
      spell_cardinal(hundredths, style) + ' ' + (hundredths == 1 ? currency.hundredth : currency.hundredths);
  if (hundredths == 0) return {large, number.length};
  return {units == 0 ? small : large + get_group_separator(style) + small, number.length};
}

std::optional<SpokenNumber> time_of_day(const WrittenNumber& hours, std::u32string_view rest, EnglishStyle style) {
  if (hours.length > 2 || hours.amount() > 24 || !rest.starts_with(':') || !is_digit(character_at(rest, 1)))
    return std::nullopt;
  const WrittenNumber minutes = scan_number(rest.substr(1));
  if (minutes.length != 2 || minutes.amount() > 59) return std::nullopt;
  return SpokenNumber{spell_pair(hours.amount(), minutes.amount(), "o'clock", style), hours.length + 3};
}

}  // namespace

const char* get_group_separator(EnglishStyle style) { return style == EnglishStyle::toolkit ? ", " : " "; }

std::string spell_cardinal(Index value, EnglishStyle style) {
  for (const auto& [scale, name] : scales) {
    if (value < scale) continue;
    const std::string head = spell_cardinal(value / scale, style) + ' ' + name;
    return value % scale == 0
               ? head
               : head + (scale == 100 ? " " : get_group_separator(style)) + spell_cardinal(value % scale, style);
  }
  if (value < 20) return small_numbers[value];
  if (value % 10 == 0) return tens[value / 10];
  return fmt::format("{}{}{}", tens[value / 10], style == EnglishStyle::toolkit ? '-' : ' ', small_numbers[value % 10]);
}

std::string spell_digits(std::string_view digits) {
  std::string words;
  for (const char digit : digits) words.append(words.empty() ? "" : " ").append(small_numbers[digit - '0']);
  return words;
}

std::string spell_pair(Index first, Index second, const char* if_round, EnglishStyle style) {
  return fmt::format("{} {}{}", spell_cardinal(first, style), second > 0 && second < 10 ? "oh " : "",
                     second == 0 ? if_round : spell_cardinal(second, style));
}

std::string make_ordinal(std::string words) {
  for (const auto& [ending, replacement] : ordinal_endings)
    if (words.ends_with(ending)) return words.replace(words.size() - ending.size(), ending.size(), replacement);
  return words + "th";
}

std::string make_plural(std::string words) {
  if (words.ends_with('y')) return words.replace(words.size() - 1, 1, "ies");
  return words + (words.ends_with('x') ? "es" : "s");
}

bool starts_with_number(std::u32string_view text) {
  return is_digit(text[0]) || (is_digit(character_at(text, 1)) && (text[0] == '.' || currency_of(text[0]) != nullptr));
}

SpokenNumber speak_english_number(std::u32string_view text, EnglishStyle style) {
  if (const Currency* currency = currency_of(text[0])) {
    const SpokenNumber sum = money(text.substr(1), *currency, style);
    return {sum.words, sum.length + 1};
  }
  if (text[0] == '.') {
    const std::string digits(text.begin() + 1, std::find_if_not(text.begin() + 1, text.end(), is_digit));
    return {"point " + spell_digits(digits), digits.size() + 1};
  }
  const WrittenNumber number = scan_number(text);
  const std::u32string_view rest = text.substr(number.length);
  if (std::optional<SpokenNumber> time = time_of_day(number, rest, style)) return *time;
  if (rest.starts_with('%')) return {decimal(number, style) + " percent", number.length + 1};
  for (const std::u32string_view ending : {U"st", U"nd", U"rd", U"th"})
    if (starts_with_word(rest, ending)) return {make_ordinal(decimal(number, style)), number.length + ending.size()};
  for (const std::u32string_view ending : {U"s", U"'s"})
    if (starts_with_word(rest, ending))
      return {make_plural(year_or_decimal(number, style)), number.length + ending.size()};
  return {year_or_decimal(number, style), number.length};
}

}  // namespace sonant
