#include <fmt/core.h>

#include <algorithm>

#include "text/english/expansions.h"
#include "text/pattern.h"

namespace sonant::english {
namespace {

// One capture group: 12, 1,200, 1,00,000, 3.14 or .5.
constexpr std::string_view number_expression =
    R"(((?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]{1,2}(?:,[0-9]{2})+,[0-9]{3}(?![0-9])|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+))";

// Before these nouns, the m of "5m" means million, and not meters.
constexpr std::string_view counted_nouns =
    "adults children copies customers dollars euros homes households jobs passengers people pounds residents shares "
    "subscribers tonnes tons tourists units users viewers views visitors voters votes workers years";

struct Currency {
  std::string_view signs;  // Separated by spaces, in lower case.
  std::string_view unit, units, subunit, subunits;
};
constexpr Currency currencies[] = {{"$ us$ usd", "dollar", "dollars", "cent", "cents"},
                                   {"c$ ca$ cad", "Canadian dollar", "Canadian dollars", "cent", "cents"},
                                   {"a$ au$ aud", "Australian dollar", "Australian dollars", "cent", "cents"},
                                   {"£ gbp", "pound", "pounds", "penny", "pence"},
                                   {"€ eur", "euro", "euros", "cent", "cents"},
                                   {"¥ jpy", "yen", "yen"},
                                   {"₹ inr", "rupee", "rupees", "paisa", "paise"},
                                   {"₩ krw", "won", "won"},
                                   {"₽", "ruble", "rubles", "kopek", "kopeks"},
                                   {"chf", "Swiss franc", "Swiss francs"},
                                   {"cny", "yuan", "yuan"}};

// The digits of a number before and after its point.
struct Decimal {
  explicit Decimal(std::string_view written) : integer(written.substr(0, written.find('.'))) {
    if (integer.size() < written.size()) fraction = written.substr(integer.size() + 1);
    has_commas = std::erase(integer, ',') > 0;
  }

  // Otherwise it is a code, such as 007, and is read digit by digit.
  bool is_amount() const {
    if (integer.size() > 1 && integer.starts_with('0')) return false;
    return has_commas ? integer.size() <= 15
                      : integer.size() <= 9 || (integer.size() <= 12 && integer.ends_with("000"));
  }

  std::string integer, fraction;
  bool has_commas = false;
};

std::string spell_number(std::string_view written, EnglishStyle style) {
  const Decimal number(written);
  if (number.integer.empty()) return "point " + spell_digits(number.fraction);
  const std::string words =
      number.is_amount() ? spell_cardinal(parse_digits(number.integer), style) : spell_digits(number.integer);
  return number.fraction.empty() ? words : words + " point " + spell_digits(number.fraction);
}

// " million" for M, mn or million. Empty for no suffix.
std::string spell_magnitude(std::string_view suffix) {
  const std::string lower = to_ascii_lower(suffix.substr(suffix.starts_with(' ') || suffix.starts_with('-') ? 1 : 0));
  if (lower.empty()) return {};
  if (lower == "k" || lower == "thousand") return " thousand";
  return lower[0] == 'm' ? " million" : lower[0] == 'b' ? " billion" : " trillion";
}

// Whether a quantity modifies the next noun, as in "a 5 kg bag", so that its unit is singular.
bool is_attributive(const Context& context, std::string_view after) {
  const std::string_view next = get_next_word(after);
  return is_listed(context.get_previous_token(), "a an the this") && !next.empty() && !is_function_word(next);
}

std::string spell_amount(std::string_view written, const Currency& currency, bool is_singular, EnglishStyle style) {
  const Decimal number(written);
  const std::string_view units = is_singular ? currency.unit : currency.units;
  if (!number.is_amount() || number.fraction.size() > (currency.subunit.empty() ? 0U : 2U))
    return fmt::format("{} {}", spell_number(written, style), units);
  const Index major = parse_digits(number.integer), minor = parse_digits((number.fraction + "00").substr(0, 2));
  const std::string major_words =
      fmt::format("{} {}", spell_cardinal(major, style), major == 1 ? currency.unit : units);
  if (minor == 0) return major_words;
  const std::string minor_words = fmt::format("{} {}", spell_cardinal(minor, style),
                                              minor == 1 || is_singular ? currency.subunit : currency.subunits);
  return major == 0 ? minor_words : major_words + get_group_separator(style) + minor_words;
}

// Whether four digits are a year, or else a count as in "1250 soldiers".
bool is_year(const Context& context, std::string_view digits, std::string_view after) {
  if (digits.size() != 4 || !std::ranges::all_of(digits, is_ascii_digit)) return false;
  const Index value = parse_digits(digits);
  const std::string_view previous = context.get_previous_token(), next = get_next_word(after);
  if (value <= 1000 || value >= 3000 || previous == "-") return false;
  if (is_listed(previous, "in since until till during year circa c. ca. ad a.d. early late") ||
      is_listed(next, "ad bc bce ce"))
    return true;
  const bool precedes_plural = is_listed(next, "people men women children feet") ||
                               (next.size() > 3 && next.ends_with('s') && !next.ends_with("ss") &&
                                !is_capitalized(next) && !is_function_word(next));
  const bool is_modifier = is_listed(previous, "the his her its their") ||
                           is_capitalized(previous.substr(0, is_function_word(previous) ? 0 : 4));
  return value != 1024 && value != 2048 && value < 2100 && (!precedes_plural || is_modifier);
}

// Whether the "s" of 30s or 1960s makes a plural, or else means seconds.
bool is_plural_number(const Context& context, std::string_view digits, std::string_view after) {
  if (digits.contains('.')) return false;
  const std::string_view previous = context.get_previous_token();
  const bool is_model_number = is_capitalized(previous) && previous.ends_with('-') && previous.size() <= 4;  // F-16s
  if (is_model_number) return true;
  if (digits.size() == 4 || context.before.ends_with('\'') || get_next_word(after) == "of")
    return digits.ends_with('0');
  if (is_capitalized(previous) && !is_function_word(previous) && digits.size() == 3 && !digits.ends_with('0'))
    return true;  // Boeing 747s
  const std::string_view earlier = context.get_previous_token(2);
  const bool continues_list = is_listed(previous, "and or to") &&
                              (earlier.ends_with("0s") || earlier.ends_with("0s,")) &&
                              is_listed(context.get_previous_token(3), "the his her their my your our");
  return digits.ends_with('0') &&
         (continues_list ||
          is_listed(previous, "the his her their my your our early mid mid- late low high upper roaring"));
}

std::string spell_fraction(Index numerator, Index denominator, EnglishStyle style) {
  const bool is_plural = numerator != 1;
  if (denominator == 2) return spell_cardinal(numerator, style) + (is_plural ? " halves" : " half");
  const std::string name = denominator == 4     ? "quarter"
                           : denominator == 100 ? "hundredth"
                                                : make_ordinal(spell_cardinal(denominator, style));
  return fmt::format("{} {}{}", spell_cardinal(numerator, style), name, is_plural ? "s" : "");
}

// Whether a double quote after the number would close a quotation, or else mean inches.
bool is_in_quotation(std::string_view before) {
  constexpr std::size_t max_quotation_bytes = 4096;
  before.remove_prefix(before.size() - std::min(before.size(), max_quotation_bytes));
  const std::size_t index = before.find_last_of("\"\n");
  return index != before.npos && before[index] == '"' &&
         (index == 0 || std::string_view(" \n(-").contains(before[index - 1]));
}

// The unit or magnitude at the start of `after` whose meaning depends on the neighbouring words.
std::optional<Expansion> expand_ambiguous_unit(const Context& context, std::string_view after, bool is_singular) {
  const std::string_view previous = context.get_previous_token();
  const std::string_view suffix = get_prefix(after, is_ascii_letter), next = get_next_word(after.substr(suffix.size()));
  if (suffix == "m" && context.follows_number && previous.ends_with('h'))  // 2h 30m
    return Expansion{is_singular ? " minute" : " minutes", 1};
  if (suffix == "m" && is_listed(next, counted_nouns)) return Expansion{" million", 1};
  if (suffix == "p" && context.rest.size() - after.size() <= 2) return Expansion{is_singular ? " penny" : " pence", 1};
  if (suffix.empty() && next == "in" && is_listed(previous, "ft ft. foot feet")) {  // 6 ft 2 in tall
    const std::string_view following = after.substr(3);
    if (!following.starts_with('.') && !is_function_word(get_next_word(following)))
      return Expansion{is_singular ? " inch" : " inches", 3};
  }
  return std::nullopt;
}

// Appends the unit that follows the number, if there is one.
bool append_unit(const Context& context, bool is_singular, Expansion& number) {
  const std::string_view after = context.rest.substr(number.length);
  if (const std::optional<Expansion> unit = expand_ambiguous_unit(context, after, is_singular)) {
    number = {number.words + unit->words, number.length + unit->length, true};
    return true;
  }
  std::optional<Expansion> unit = expand_unit(after, is_singular);
  if (!unit) return false;
  if (is_attributive(context, after.substr(unit->length))) unit = expand_unit(after, true);
  number.words += unit->words;
  number.length += unit->length;
  return true;
}

}  // namespace

std::optional<Expansion> expand_money(const Context& context) {
  constexpr std::string_view sign =
      R"((?:US|CA?|AU?)?\$|[£€¥₹₩₽]|(?:USD|CAD|AUD|GBP|EUR|JPY|INR|KRW|CHF|CNY)(?!\p{L}))";
  constexpr std::string_view magnitude =
      R"(((?:(?i:[kmbt]|mm| ?(?:mn|bn|tn)|[ -](?:thousand|[mb]illion|trillion)))\b)?)";
  // Groups: leading sign, number, magnitude, the number and magnitude that end a range, and trailing sign.
  static const Pattern money(fmt::format(R"((?:({0}) ?)?{1}{2}(?:-(?:{0})?{1}{2})?(?: ?({0})(?! ?[0-9]))?)", sign,
                                         number_expression, magnitude));
  const std::optional<Match> match = money.match_prefix(context.rest);
  if (!match) return std::nullopt;
  const std::string_view written_sign = (*match)[1].empty() ? (*match)[6] : (*match)[1];
  const Currency* const currency =
      std::ranges::find_if(currencies, [&](const Currency& each) { return is_listed(written_sign, each.signs); });
  if (currency == std::end(currencies)) return std::nullopt;

  const std::size_t length = (*match)[0].size();
  const std::string_view after = context.rest.substr(length);
  const bool is_singular = is_attributive(context, after);
  const auto spell = [&](std::string_view number, std::string_view suffix) {
    if (suffix.empty()) return spell_amount(number, *currency, is_singular, context.style);
    return fmt::format("{}{} {}", spell_number(number, context.style), spell_magnitude(suffix),
                       is_singular ? currency->unit : currency->units);
  };
  std::string words;
  if ((*match)[4].empty()) {
    words = spell((*match)[2], (*match)[3]);
  } else {
    const bool has_subunits = (*match)[2].contains('.') && (*match)[5].empty();
    words = (has_subunits ? spell((*match)[2], (*match)[3])
                          : spell_number((*match)[2], context.style) + spell_magnitude((*match)[3])) +
            " to " + spell((*match)[4], (*match)[5]);
  }
  // "$5 dollars" names its unit twice.
  const bool repeats_unit = get_next_word(after) == currency->units && words.ends_with(currency->units);
  return Expansion{words, length + (repeats_unit ? 1 + currency->units.size() : 0), true};
}

std::optional<Expansion> expand_fraction(const Context& context) {
  static const Pattern fraction(
      R"((?:([0-9]{1,4})[ -])?([1-9][0-9]?)/([1-9][0-9]{0,2})(?:(?:st|nd|rd|th)s?\b)?(?![0-9]|[/.][0-9]))");
  const std::optional<Match> match = fraction.match_prefix(context.rest);
  if (!match) return std::nullopt;
  const Index numerator = parse_digits((*match)[2]), denominator = parse_digits((*match)[3]);
  const bool is_common =
      denominator <= 10 || denominator == 12 || denominator == 16 || denominator == 32 || numerator == 1;
  if (numerator >= denominator || !is_common) return std::nullopt;
  Expansion expansion{spell_fraction(numerator, denominator, context.style), (*match)[0].size(), true};
  const std::string_view integer = (*match)[1];
  if (!integer.empty()) {
    if (numerator == 1) expansion.words.replace(0, 3, denominator == 8 ? "an" : "a");
    expansion.words = spell_number(integer, context.style) + " and " + expansion.words;
  }
  const std::size_t unit_index = expansion.words.size();
  if (append_unit(context, integer.empty(), expansion) && integer.empty())
    expansion.words.insert(unit_index, is_listed(get_next_word(expansion.words.substr(unit_index)), "hour inch ounce")
                                           ? " of an"
                                           : " of a");
  return expansion;
}

Expansion expand_number(const Context& context) {
  static const Pattern number(number_expression);
  // Groups: ordinal suffix, plural suffix, magnitude, and the inches of 5'10".
  static const Pattern suffix_pattern(
      R"(((?i:st|nd|rd|th))\b|('?s)\b|([kKMB]|bn| (?:thousand|[mb]illion|trillion))\b|' ?([0-9]{1,2})(?:"|''|\b(?!')))");
  const EnglishStyle style = context.style;
  const std::string_view written = number.match_prefix(context.rest).value()[0],
                         after = context.rest.substr(written.size());
  Expansion expansion{spell_number(written, style), written.size(), true};
  if (is_ascii_letter(get_last_byte(context.before)) && !context.follows_number && !context.before.ends_with('x'))
    return expansion;  // The 3 of MP3 has no unit.

  // A transcript may start within a quotation, so a quote that ends a clause is not taken for inches.
  if (after.starts_with("\" ") && written.size() <= 4 && is_ascii_lower(get_byte(after, 2)) &&
      !is_in_quotation(context.before) && !is_year(context, written, {})) {
    const bool is_singular = written == "1" || is_attributive(context, after.substr(1));
    return {expansion.words + (is_singular ? " inch" : " inches"), written.size() + 1, true};
  }
  static const Pattern exponent_pattern(R"([eE]([+-]?)([0-9]{1,2})\b)");
  if (const std::optional<Match> exponent = exponent_pattern.match_prefix(after)) {
    return {fmt::format("{} times ten to the power of {}{}", expansion.words, (*exponent)[1] == "-" ? "minus " : "",
                        spell_cardinal(parse_digits((*exponent)[2]), style)),
            written.size() + (*exponent)[0].size(), true};
  }
  if (const std::optional<Match> suffix = suffix_pattern.match_prefix(after)) {
    const std::size_t length = written.size() + (*suffix)[0].size();
    const std::string_view plural = (*suffix)[2], magnitude = (*suffix)[3], inches = (*suffix)[4];
    if (!(*suffix)[1].empty()) return {make_ordinal(expansion.words), length, true};
    if (plural == "'s" || (plural == "s" && is_plural_number(context, written, after.substr(1)))) {
      const bool is_power_of_ten = written == "100" || written == "1000" || written == "1,000";
      if (is_power_of_ten) return {written == "100" ? "hundreds" : "thousands", length, true};
      return {make_plural(is_year(context, written, {}) ? spell_year(parse_digits(written), style) : expansion.words),
              length, true};
    }
    if (!inches.empty()) {
      return {fmt::format("{} {} {} {}", expansion.words, written == "1" ? "foot" : "feet", spell_number(inches, style),
                          inches == "1" ? "inch" : "inches"),
              length, true};
    }
    // 4K, 401k, "10k run" and "seat 12B" are names.
    const bool is_race = is_listed(magnitude, "k") && is_listed(get_next_word(after.substr(1)), "race run walk");
    const bool is_name = is_race || (magnitude == "K" && written.size() == 1) ||
                         (written == "401" && magnitude.size() == 1) ||
                         (magnitude == "B" && !written.contains('.') && !get_next_word(after.substr(1)).ends_with('s'));
    if (!magnitude.empty() && !is_name) expansion = {expansion.words + spell_magnitude(magnitude), length, true};
  }
  if (append_unit(context, written == "1" && expansion.length == 1, expansion) || expansion.length > written.size())
    return expansion;

  // The unit or noun after a range also applies to its first number: 1200-1500 km.
  static const Pattern range_end(R"(-[0-9]{4}\b)");
  const std::string_view after_range = after.substr(range_end.match_prefix(after) ? 5 : 0);
  if (is_year(context, written, after_range) && !expand_unit(after_range, false))
    expansion.words = spell_year(parse_digits(written), style);
  return expansion;
}

}  // namespace sonant::english
