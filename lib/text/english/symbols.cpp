#include <algorithm>
#include <utility>

#include "text/english/expansions.h"
#include "text/pattern.h"

namespace sonant::english {
namespace {

constexpr std::pair<std::string_view, std::string_view> symbol_names[] = {{"&c", "et cetera"},
                                                                          {"&", "and"},
                                                                          {"%", "percent"},
                                                                          {"+/-", "plus or minus"},
                                                                          {"+", "plus"},
                                                                          {"@", "at"},
                                                                          {"<=", "less than or equal to"},
                                                                          {">=", "greater than or equal to"},
                                                                          {"->", "to"},
                                                                          {"==", "equals"},
                                                                          {"=", "equals"},
                                                                          {"±", "plus or minus"},
                                                                          {"×", "times"},
                                                                          {"÷", "divided by"},
                                                                          {"≈", "approximately"},
                                                                          {"≠", "is not equal to"},
                                                                          {"≤", "less than or equal to"},
                                                                          {"≥", "greater than or equal to"},
                                                                          {"→", "to"},
                                                                          {"∞", "infinity"},
                                                                          {"√", "the square root of"},
                                                                          {"°C", "degrees Celsius"},
                                                                          {"°F", "degrees Fahrenheit"},
                                                                          {"°", "degrees"},
                                                                          {"§§", "sections"},
                                                                          {"§", "section"},
                                                                          {"¶", "paragraph"},
                                                                          {"№", "number"},
                                                                          {"©", "copyright"},
                                                                          {"$", "dollars"},
                                                                          {"£", "pounds"},
                                                                          {"€", "euros"}};

bool starts_with_quantity(std::string_view text) {
  if (text.starts_with(' ')) text.remove_prefix(1);
  for (const std::string_view sign : {"$", "£", "€", "."})
    if (text.starts_with(sign)) text.remove_prefix(sign.size());
  return is_ascii_digit(get_byte(text, 0));
}

std::optional<std::string_view> read_hyphen(const Context& context, std::string_view after) {
  if (!starts_with_quantity(after)) return std::nullopt;
  const char previous = get_last_byte(context.before);
  const bool is_spaced = after.starts_with(' ');
  if (!is_spaced && (previous == '\0' || std::string_view(" \n(\"=").contains(previous))) return "minus";
  if (!context.follows_number) return std::nullopt;
  const std::string_view first = context.get_previous_token(),
                         second = get_prefix(after.substr(is_spaced ? 1 : 0), is_ascii_digit);
  static const Pattern equation(R"([0-9., +*/-]+=)");
  if (equation.match_prefix(after)) return "minus";
  if (!is_spaced) return first == second && first == "50" ? " " : "to";
  // Between spaces, a hyphen before a smaller number is a dash.
  const bool is_descending =
      std::ranges::all_of(first, is_ascii_digit) && std::pair(second.size(), second) < std::pair(first.size(), first);
  return is_descending ? std::nullopt : std::optional("to");
}

std::string_view read_slash(const Context& context, std::string_view after) {
  const std::string_view previous = context.get_previous_token(), next = get_prefix(after, is_ascii_letter);
  if (context.follows_number && starts_with_quantity(after)) {
    if (previous.size() == 4 && std::ranges::all_of(previous, is_ascii_digit)) return "to";  // 2023/24
    const std::string_view second = get_prefix(after, is_ascii_digit);
    if ((previous == "24" && second == "7") || (previous == "9" && second == "11") || previous == second) return " ";
    return is_listed(second, "5 10 100") ? "out of" : "over";
  }
  if (is_listed(next, "second minute hour day night week month year person") ||
      (context.follows_number && !next.empty()))
    return "per";
  return is_listed(next, "she he her him hers no off false woman madam") ? "or" : " ";
}

std::optional<std::string_view> read_by_context(const Context& context) {
  const std::string_view after = context.rest.substr(1);
  const char previous = get_last_byte(context.before);
  const bool is_between_numbers = context.follows_number && starts_with_quantity(after);
  switch (context.rest[0]) {
    case '-':
      return read_hyphen(context, after);
    case '/':
      return read_slash(context, after);
    case '_':
      return " ";
    case ':':
      if (!is_between_numbers || previous == ' ' || after.starts_with(' ')) return std::nullopt;
      return is_capitalized(context.get_previous_token(2)) && !is_function_word(context.get_previous_token(2))
                 ? " "
                 : "to";  // Luke 2:7
    case '*':
      return is_between_numbers ? std::optional("times") : std::nullopt;
    case '^':
      return starts_with_quantity(after) ? std::optional("to the power of") : std::nullopt;
    case '~':
      return starts_with_quantity(after) ? std::optional(context.follows_number ? "to" : "about") : std::nullopt;
    case '#':
      if (is_ascii_upper(previous)) return "sharp";
      if (starts_with_quantity(after)) return "number";
      return is_ascii_letter(get_byte(after, 0)) ? std::optional("hashtag") : std::nullopt;
    case '<':
    case '>':
      if (!starts_with_quantity(after) && (previous != ' ' || !after.starts_with(' '))) return std::nullopt;
      return context.rest[0] == '<' ? "less than" : "greater than";
    case '\'':
      // The apostrophe of '90s.
      return !is_ascii_alphanumeric(previous) && get_prefix(after, is_ascii_digit).size() == 2 &&
                     get_byte(after, 2) == 's'
                 ? std::optional("")
                 : std::nullopt;
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<Expansion> expand_symbol(const Context& context) {
  const std::string_view rest = context.rest;
  if (rest.starts_with("--")) return std::nullopt;
  // After a longer word, a superscript refers to a footnote.
  if ((rest.starts_with("²") || rest.starts_with("³")) &&
      (context.follows_number || context.get_previous_token().size() <= 2))
    return Expansion{rest.starts_with("²") ? "squared" : "cubed", std::string_view("²").size(), true};
  if (rest.starts_with('/') && context.follows_number && is_ascii_letter(get_byte(rest, 1))) {  // $25/hr
    if (const std::optional<Expansion> unit = expand_unit(rest.substr(1), true))
      return Expansion{"per" + unit->words, 1 + unit->length, true};
  }
  for (const auto& [written, spoken] : symbol_names) {
    if (!rest.starts_with(written) ||
        (is_ascii_letter(written.back()) && is_ascii_letter(get_byte(rest, written.size()))))
      continue;
    return Expansion{std::string(spoken), written.size()};
  }
  return read_by_context(context).transform([](std::string_view words) { return Expansion{std::string(words), 1}; });
}

}  // namespace sonant::english
