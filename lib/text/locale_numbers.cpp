#include "text/locale_numbers.h"

#include <fmt/core.h>
#include <unicode/currunit.h>
#include <unicode/dcfmtsym.h>
#include <unicode/numberformatter.h>
#include <unicode/rbnf.h>
#include <unicode/uchar.h>
#include <unicode/uenum.h>
#include <unicode/ures.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "core/error.h"
#include "text/braces.h"
#include "text/unicode.h"
#include "text/unicode_properties.h"

namespace sonant {
namespace {

constexpr std::size_t max_exact_digits = 15;  // ICU takes a double.

std::string to_string(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

// Removes the decimal digits of any script from the start of `text`, and returns them in ASCII.
std::string take_digits(std::string_view& text) {
  std::string digits;
  for (Utf8Character next; u_isdigit(static_cast<UChar32>((next = get_first_character(text)).value)) != 0;
       text.remove_prefix(next.size))
    digits += static_cast<char>('0' + u_charDigitValue(static_cast<UChar32>(next.value)));
  return digits;
}

// The digits after one of `separators` at the start of `text`, which are removed if `accepts` their count.
template <class Predicate>
std::string take_group(std::string_view& text, std::u32string_view separators, Predicate accepts) {
  const Utf8Character separator = get_first_character(text);
  if (!is_among(separator.value, separators)) return {};
  std::string_view rest = text.substr(separator.size);
  std::string digits = take_digits(rest);
  if (digits.empty() || !accepts(digits.size())) return {};
  text = rest;
  return digits;
}

// Removes a percent or currency sign, and a space before it, from the start of `text`.
std::optional<icu::MeasureUnit> take_unit(std::string_view& text) {
  constexpr std::pair<char32_t, const char16_t*> currencies[] = {{U'€', u"EUR"}, {U'£', u"GBP"}, {U'₽', u"RUB"},
                                                                 {U'₺', u"TRY"}, {U'₹', u"INR"}, {U'₴', u"UAH"}};
  const Utf8Character first = get_first_character(text);
  const std::size_t offset = is_space(first.value) ? first.size : 0;
  const Utf8Character sign = get_first_character(text.substr(offset));
  std::optional<icu::MeasureUnit> unit;
  UErrorCode status = U_ZERO_ERROR;
  if (sign.value == '%') unit = icu::MeasureUnit::getPercent();
  for (const auto& [character, code] : currencies)
    if (sign.value == character) unit = icu::CurrencyUnit(code, status);
  if (unit) text.remove_prefix(offset + sign.size);
  return unit;
}

bool starts_with_digit(std::string_view text) {
  return u_isdigit(static_cast<UChar32>(get_first_character(text).value)) != 0;
}

class NumberSpeller {
 public:
  explicit NumberSpeller(const std::string& code)
      : locale_(code.c_str()), format_(icu::URBNF_SPELLOUT, locale_, status_) {
    const icu::DecimalFormatSymbols symbols(locale_, status_);
    if (U_FAILURE(status_))
      throw Error(fmt::format("ICU cannot load the number rules of {}: {}", code, u_errorName(status_)));
    const auto grouping =
        static_cast<char32_t>(symbols.getSymbol(icu::DecimalFormatSymbols::kGroupingSeparatorSymbol).char32At(0));
    grouping_separators_ = is_space(grouping) ? U" \u00A0\u202F" : std::u32string{grouping, U'\u00A0', U'\u202F'};
    decimal_separator_ = {
        static_cast<char32_t>(symbols.getSymbol(icu::DecimalFormatSymbols::kDecimalSeparatorSymbol).char32At(0))};
  }

  // Removes the number at the start of `text`, and returns its words.
  std::string take_number(std::string_view& text, bool is_negative) const {
    std::optional<icu::MeasureUnit> unit = take_unit(text);
    std::string integer = take_digits(text);
    for (bool has_groups = integer.size() <= 3 && integer[0] != '0'; has_groups;) {
      const std::string group = take_group(text, grouping_separators_, [](std::size_t size) { return size == 3; });
      integer += group;
      has_groups = !group.empty();
    }
    const std::string fraction = take_group(text, decimal_separator_, [](std::size_t) { return true; });
    if (integer.size() + fraction.size() > max_exact_digits ||
        (integer.size() > 1 && integer[0] == '0' && fraction.empty()))
      return spell_digits(integer + fraction);
    const std::string decimal = (is_negative ? "-" : "") + integer + '.' + fraction;
    double value = 0;
    std::from_chars(decimal.data(), decimal.data() + decimal.size(), value);
    if (!unit) unit = take_unit(text);
    return unit ? spell_quantity(value, *unit) : spell(value);
  }

 private:
  std::string spell(double value) const {
    icu::UnicodeString words;
    return to_string(format_.format(value, words));
  }

  std::string spell_digits(std::string_view digits) const {
    std::string words;
    for (const char digit : digits) words.append(words.empty() ? "" : " ").append(spell(digit - '0'));
    return words;
  }

  // The words for `value` and its unit, in the language's word order.
  std::string spell_quantity(double value, const icu::MeasureUnit& unit) const {
    UErrorCode status = U_ZERO_ERROR;
    const auto formatter = icu::number::NumberFormatter::withLocale(locale_)
                               .precision(icu::number::Precision::unlimited())
                               .grouping(UNUM_GROUPING_OFF);
    std::string phrase = to_string(
        formatter.unit(unit).unitWidth(UNUM_UNIT_WIDTH_FULL_NAME).formatDouble(value, status).toString(status));
    const std::string number = to_string(formatter.formatDouble(value, status).toString(status));
    const std::size_t index = phrase.find(number);
    return index == std::string::npos ? phrase : phrase.replace(index, number.size(), spell(value));
  }

  UErrorCode status_ = U_ZERO_ERROR;
  icu::Locale locale_;
  icu::RuleBasedNumberFormat format_;
  std::u32string grouping_separators_, decimal_separator_;
};

// Each thread has its own, because ICU's number formats are not thread-safe.
const NumberSpeller& get_speller(const std::string& code) {
  thread_local std::map<std::string, NumberSpeller> spellers;
  return spellers.try_emplace(code, code).first->second;
}

}  // namespace

// For any other language, ICU would fall back to English or to the user's locale.
const std::set<std::string>& list_languages_with_numbers() {
  static const std::set<std::string> codes = [] {
    std::set<std::string> found;
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalUEnumerationPointer locales(ures_openAvailableLocales("ICUDATA-rbnf", &status));
    while (const char* const code = uenum_next(locales.getAlias(), nullptr, &status))
      if (Language{code}.is_valid()) found.insert(code);
    return found;
  }();
  return codes;
}

std::string spell_numbers(std::string_view text, const Language& language) {
  std::string spelled;
  for (char32_t previous = ' '; !text.empty();) {
    const Utf8Character first = get_first_character(text);
    const bool is_negative = is_among(first.value, U"-−") && is_space(previous) &&
                             is_digit(get_first_character(text.substr(first.size)).value);
    std::string_view after_unit = text;
    const bool starts_number = is_negative || starts_with_digit(text) ||
                               (!is_space(first.value) && take_unit(after_unit) && starts_with_digit(after_unit));
    if (starts_number && list_languages_with_numbers().contains(language.code)) {
      if (is_negative) text.remove_prefix(first.size);
      // Scripts without spaces between words have none around numbers either.
      const auto needs_space = [](char32_t neighbor) { return is_letter(neighbor) && !is_unspaced_script(neighbor); };
      spelled.append(needs_space(previous) ? " " : "")
          .append(get_speller(language.code).take_number(text, is_negative));
      if (needs_space(get_first_character(text).value)) spelled += ' ';
      // The separators within a date or a time are not spoken.
      if ((text.starts_with('.') || text.starts_with(':')) && starts_with_digit(text.substr(1))) {
        spelled += ' ';
        text.remove_prefix(1);
      }
      previous = '0';
      continue;
    }
    const std::size_t length = std::max(get_braced_length(text), first.size);
    spelled += text.substr(0, length);
    text.remove_prefix(length);
    previous = first.value;
  }
  return spelled;
}

}  // namespace sonant
