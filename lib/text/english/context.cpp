#include "text/english/context.h"

#include <algorithm>

#include "text/reading.h"
#include "text/unicode.h"

namespace sonant::english {
namespace {

constexpr std::size_t max_token_bytes = 64;

constexpr std::string_view function_words =
    "a about after again all also although an and another any anyone anyway are as at be because been before between "
    "both but by can come could did do does during each even every everybody everyone everything few finally for from "
    "had has have he her here his how however i if in instead into is it its just later let many maybe me meanwhile "
    "more most much my near neither never next no nobody none nor not nothing now of often on once one only or other "
    "others our over perhaps please several she should since so some someone something sometimes soon still such than "
    "that the their them then there therefore these they this those though through thus to today tomorrow under "
    "unless until us was we were what when where whether which while who why will with without would yes yesterday "
    "yet you your";

std::string_view skip_bytes(std::string_view text, std::string_view bytes) {
  return text.substr(std::min(text.find_first_not_of(bytes), text.size()));
}

}  // namespace

std::string_view Context::get_previous_token(Index distance) const {
  std::string_view text = before, token;
  for (; distance > 0; --distance) {
    if (text.ends_with(' ')) text.remove_suffix(1);
    token = text.substr(text.size() - std::min(text.size(), max_token_bytes));
    token.remove_prefix(token.find_last_of(" \n") + 1);
    text.remove_suffix(token.size());
  }
  if (const std::size_t dash = token.rfind("--"); dash != token.npos) token.remove_prefix(dash + 2);
  return skip_bytes(token, "\"'([");
}

std::string_view get_next_word(std::string_view text) {
  return text.starts_with(' ') ? get_prefix(text.substr(1), is_ascii_letter) : std::string_view();
}

bool is_capitalized(std::string_view word) {
  const char32_t first = get_first_character(word).value;
  return to_lower(first) != first;
}

bool is_function_word(std::string_view word) { return is_listed(word, function_words); }

std::size_t get_period_length(std::string_view text, Continuation continuation) {
  if (!text.starts_with('.') || text.starts_with("..")) return 0;
  text = skip_bytes(text.substr(1), "\"')]");
  if (text.empty() || text.starts_with('\n')) return 0;
  if (continuation == Continuation::anything || !text.starts_with(' ')) return 1;
  text = skip_bytes(text.substr(1), "\"'([");
  if (!is_capitalized(text)) return 1;
  return continuation == Continuation::name && !is_function_word(get_prefix(text, is_ascii_letter)) ? 1 : 0;
}

std::string spell_letters(std::string_view letters) {
  std::string words;
  for (const char letter : to_ascii_lower(letters)) {
    if (!is_ascii_letter(letter)) continue;
    if (!words.empty()) words += ' ';
    if (letter == 'a') words += to_utf8(letter_name_marker);
    words += letter;
  }
  return words;
}

Index parse_digits(std::string_view digits) {
  return std::ranges::fold_left(digits, Index{0}, [](Index value, char digit) { return value * 10 + (digit - '0'); });
}

}  // namespace sonant::english
