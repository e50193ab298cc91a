#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "text/english/expansions.h"
#include "text/pattern.h"

namespace sonant::english {
namespace {

constexpr std::string_view months[] = {"January", "February", "March",     "April",   "May",      "June",
                                       "July",    "August",   "September", "October", "November", "December"};
constexpr std::string_view weekdays[] = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};

// The full name for a capitalised name or its abbreviation. Empty if there is none.
std::string_view find_name(std::span<const std::string_view> names, std::string_view word) {
  if (word.ends_with('.')) word.remove_suffix(1);
  if (word.size() < 3 || !is_capitalized(word)) return {};
  const std::string lower = to_ascii_lower(word);
  const bool may_be_abbreviation = word.size() == 3 || is_listed(word, "sept tues thur thurs");
  const auto name = std::ranges::find_if(names, [&](std::string_view candidate) {
    return (may_be_abbreviation || candidate.size() == word.size()) && to_ascii_lower(candidate).starts_with(lower);
  });
  return name == names.end() ? std::string_view() : *name;
}

bool is_day(Index day) { return day >= 1 && day <= 31; }
bool is_date(Index month, Index day) { return month >= 1 && month <= 12 && is_day(day); }

std::string spell_day(Index day, EnglishStyle style) { return make_ordinal(spell_cardinal(day, style)); }

std::string spell_date(Index month, Index day, std::string_view year, EnglishStyle style) {
  const std::string words = fmt::format("{} {}", months[month - 1], spell_day(day, style));
  if (year.empty()) return words;
  const Index value = parse_digits(year);
  if (year.size() == 4) return words + ", " + spell_year(value, style);
  return words + (value < 10 ? ", oh " : ", ") + spell_cardinal(value, style);
}

std::optional<Expansion> expand_numeric_date(const Context& context) {
  static const Pattern year_first(
      R"(([12][0-9]{3})([-/.])([0-9]{1,2})\2([0-9]{1,2})(?![0-9]|[-/.][0-9])(T(?=[0-9]))?)");
  static const Pattern year_last(
      R"(([0-9]{1,2})([-/.])([0-9]{1,2})(?:\2([12][0-9]{3}|[0-9]{2}))?(?![0-9]|[-/.][0-9]))");
  if (const std::optional<Match> match = year_first.match_prefix(context.rest)) {
    const Index month = parse_digits((*match)[3]), day = parse_digits((*match)[4]);
    if (!is_date(month, day)) return std::nullopt;
    return Expansion{spell_date(month, day, (*match)[1], context.style) + ((*match)[5].empty() ? "" : ", at"),
                     (*match)[0].size(), true};
  }
  const std::optional<Match> match = year_last.match_prefix(context.rest);
  if (!match) return std::nullopt;
  const std::string_view separator = (*match)[2], year = (*match)[4];
  // Without a four-digit year, 3.5.12 is a version, 3-5 is a range, and 3/5 is a fraction unless it follows "on".
  if (year.size() != 4 && separator != "/") return std::nullopt;
  if (year.empty() && (!is_listed(context.get_previous_token(), "on until due") || (*match)[0] == "9/11" ||
                       get_next_word(context.rest.substr((*match)[0].size())) == "of"))
    return std::nullopt;
  Index month = parse_digits((*match)[1]), day = parse_digits((*match)[3]);
  if (month > 12 || (separator == "." && day <= 12)) std::swap(month, day);
  if (!is_date(month, day)) return std::nullopt;
  return Expansion{spell_date(month, day, year, context.style), (*match)[0].size(), true};
}

// The day in "March 5" or "5 March", or a range of days.
std::optional<Expansion> expand_day(const Context& context) {
  static const Pattern days(
      R"(([0-9]{1,2})(st|nd|rd|th)?(?:-([0-9]{1,2})(?:st|nd|rd|th)?)?(?![\w%]|[.,:/][0-9]{1,3}\b))");
  const std::optional<Match> match = days.match_prefix(context.rest);
  if (!match) return std::nullopt;
  const Index first = parse_digits((*match)[1]), last = (*match)[3].empty() ? first : parse_digits((*match)[3]);
  if (!is_day(first) || !is_day(last)) return std::nullopt;
  std::string words = spell_day(first, context.style);
  if (last != first) words += " to " + spell_day(last, context.style);
  const std::string_view previous = context.get_previous_token(), after = context.rest.substr((*match)[0].size());
  const std::string_view previous_month = find_name(months, previous);
  const bool month_ends_sentence = previous.ends_with('.') && previous.size() == previous_month.size() + 1;
  if (!previous_month.empty() && !month_ends_sentence) return Expansion{words, (*match)[0].size(), true};
  if (find_name(months, get_next_word(after)).empty()) return std::nullopt;
  return Expansion{fmt::format("{}{} of", is_listed(previous, "the") ? "" : "the ", words), (*match)[0].size()};
}

}  // namespace

std::string spell_year(Index year, EnglishStyle style) {
  if (year % 1000 < 10) return spell_cardinal(year, EnglishStyle::plain);
  return spell_pair(year / 100, year % 100, "hundred", style);
}

std::optional<Expansion> expand_date(const Context& context) {
  return expand_numeric_date(context).or_else([&] { return expand_day(context); });
}

std::optional<Expansion> expand_time(const Context& context) {
  // Groups: hours, separator, minutes, seconds, and "am" or "pm".
  static const Pattern time(
      R"(([01]?[0-9]|2[0-4])(?:([:.])([0-5][0-9])(?::([0-5][0-9]))?)?(?![0-9])(?: ?((?i:[ap]\.? ?m))\b)?)");
  const std::optional<Match> match = time.match_prefix(context.rest);
  if (!match) return std::nullopt;
  const std::string_view meridiem = (*match)[5];
  if (meridiem.empty() && (*match)[2] != ":") return std::nullopt;
  const Index hours = parse_digits((*match)[1]), minutes = parse_digits((*match)[3]),
              seconds = parse_digits((*match)[4]);
  std::size_t length = (*match)[0].size();
  const std::string_view after = context.rest.substr(length);
  const bool has_suffix = !meridiem.empty() || after.starts_with(" o'clock");
  std::string words = minutes == 0 && has_suffix
                          ? spell_cardinal(hours, context.style)
                          : spell_pair(hours, minutes, hours == 0 || hours > 12 ? "hundred" : "o'clock", context.style);
  if (seconds > 0)
    words += fmt::format(" and {} second{}", spell_cardinal(seconds, context.style), seconds == 1 ? "" : "s");
  if (!meridiem.empty()) words += ' ' + spell_letters(meridiem);
  if (meridiem.contains('.') && after.starts_with('.')) {
    const std::string_view next = get_next_word(after.substr(1));
    const bool continues =
        !find_name(weekdays, next).empty() || !find_name(months, next).empty() ||
        is_listed(next, "eastern central mountain pacific et pt est edt cst cdt pst pdt gmt utc bst cet");
    length += get_period_length(after, continues ? Continuation::anything : Continuation::lower_case);
  }
  return Expansion{words, length, true};
}

std::optional<Expansion> expand_calendar_name(const Context& context, std::string_view word) {
  if (word.size() > 5) return std::nullopt;
  const std::string_view month = find_name(months, word), name = month.empty() ? find_name(weekdays, word) : month;
  if (name.size() <= word.size()) return std::nullopt;
  const std::string_view after = context.rest.substr(word.size());
  // Jan, Mar, Sat, Sun and Wed are also names or words, so they need an adjacent part of a date.
  static const Pattern following_part(R"(\.?,?[ -](?:([0-9])|(\p{L}+)))");
  const std::optional<Match> next = following_part.match_prefix(after);
  const std::string_view previous = context.get_previous_token();
  const bool has_adjacent_part =
      (month.empty() ? previous.ends_with('-') : is_ascii_digit(get_byte(previous, 0))) ||
      (next &&
       ((!(*next)[1].empty() && word != "Sun") ||
        (month.empty() && !(find_name(months, (*next)[2]).empty() && find_name(weekdays, (*next)[2]).empty()))));
  const bool is_ambiguous = is_listed(word, "jan mar jun sat sun wed mon");
  if (!has_adjacent_part && (is_ambiguous || !after.starts_with('.'))) return std::nullopt;
  Expansion expansion{std::string(name), word.size() + get_period_length(after, Continuation::name)};
  if (const std::string_view rest = context.rest.substr(expansion.length);
      month.empty() && rest.starts_with('-') &&
      !find_name(weekdays, get_prefix(rest.substr(1), is_ascii_letter)).empty()) {
    expansion.words += " to";
    ++expansion.length;
  }
  return expansion;
}

}  // namespace sonant::english
