#include <algorithm>

#include "io/text_file.h"
#include "text/english/expansions.h"
#include "text/pattern.h"

namespace sonant::english {
namespace {

// Reads each digit, with a comma between groups.
Expansion spell_groups(std::string_view written) {
  Expansion expansion{written.starts_with('+') ? "plus " : "", written.size()};
  const char* separator = "";
  while (!(written = written.substr(std::min(written.find_first_of("0123456789"), written.size()))).empty()) {
    const std::string_view digits = get_prefix(written, is_ascii_digit);
    expansion.words.append(separator).append(spell_digits(digits));
    separator = ", ";
    written.remove_prefix(digits.size());
  }
  return expansion;
}

Expansion spell_version(std::string_view written, EnglishStyle style) {
  const std::vector<std::string_view> components = split_at(written, '.');
  const bool is_ip_address = components.size() == 4;
  Expansion expansion{"", written.size(), true};
  for (const std::string_view digits : components) {
    if (!expansion.words.empty()) expansion.words += is_ip_address ? " dot " : " point ";
    expansion.words += is_ip_address || digits.size() > 3 || digits.starts_with('0')
                           ? spell_digits(digits)
                           : spell_cardinal(parse_digits(digits), style);
  }
  return expansion;
}

}  // namespace

std::optional<Expansion> expand_digit_groups(const Context& context) {
  static const Pattern unambiguous(
      R"((?:\+[0-9]{1,3}(?:[ .-]?\([0-9]{1,4}\))?(?:[ .-]?[0-9]){6,12})"     // +44 20 7946 0958
      R"(|(?:1[ .-])?(?:\([0-9]{3}\) ?|[0-9]{3}[.-])[0-9]{3}[ .-][0-9]{4})"  // (212) 555-0142
      R"(|1-8[0-9]{2}(?=-[A-Z]))"                                            // 1-800-FLOWERS
      R"(|[0-9]{3} [0-9]{3}[ -][0-9]{4})"                                    // 212 555 0142
      R"(|\(?0[0-9]{2,4}\)?(?:[ -][0-9]{3,6}){1,2})"                         // 020 7946 0958
      R"(|[0-9]{4}(?: [0-9]{4}){3})"                                         // a card number
      R"(|[0-9]+(?:-[0-9]+){2,})(?![0-9]))");                                // 978-0-306-40615-7
  static const Pattern local_number(R"(([0-9]{3})-([0-9]{4})(?![0-9]))");
  static const Pattern version(R"([0-9]+(?:\.[0-9]+){2,})");
  if (const std::optional<Match> match = unambiguous.match_prefix(context.rest)) return spell_groups((*match)[0]);
  if (!is_ascii_digit(context.rest[0])) return std::nullopt;
  if (const std::optional<Match> match = version.match_prefix(context.rest))
    return spell_version((*match)[0], context.style);

  const std::string_view previous = context.get_previous_token(), previous_word = get_prefix(previous, is_ascii_letter);
  const bool follows_telephone_word =
      is_listed(previous_word, "call called dial dialed phone telephone tel fax ext extension");
  if (const std::optional<Match> match = local_number.match_prefix(context.rest)) {
    const bool is_range = ((*match)[1].ends_with('0') && (*match)[2].ends_with('0') && !(*match)[2].starts_with('0')) ||
                          is_listed(previous_word, "pp pages years") ||
                          expand_unit(context.rest.substr((*match)[0].size()), false);
    if (follows_telephone_word || !is_range) return spell_groups((*match)[0]);
  }
  const std::string_view digits = get_prefix(context.rest, is_ascii_digit), after = context.rest.substr(digits.size());
  const std::string_view next = get_next_word(after);
  const bool is_count = is_ascii_digit(get_byte(after, 1)) || (!next.empty() && !is_function_word(next));
  const bool follows_state =
      (previous.size() == 2 && std::ranges::all_of(previous, is_ascii_upper)) || previous == "D.C.";
  const bool is_code = (digits.size() >= 3 && (follows_telephone_word || is_listed(previous_word, "zip pin code"))) ||
                       (digits.size() == 5 && (follows_state || is_listed(previous, "box")));
  if ((is_code && !is_count) || (follows_telephone_word && is_listed(digits, "911 999 112")))
    return spell_groups(digits);
  return std::nullopt;
}

}  // namespace sonant::english
