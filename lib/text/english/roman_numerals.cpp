#include <algorithm>
#include <utility>

#include "text/english/expansions.h"

namespace sonant::english {
namespace {

constexpr std::pair<std::string_view, Index> numerals[] = {
    {"m", 1000}, {"cm", 900}, {"d", 500}, {"cd", 400}, {"c", 100}, {"xc", 90}, {"l", 50},
    {"xl", 40},  {"x", 10},   {"ix", 9},  {"v", 5},    {"iv", 4},  {"i", 1}};

constexpr std::string_view numbered_nouns =
    "act acts annex appendix article articles book books bowl canto category ch. chap. chapter chapters class division "
    "episode fig. figure grade lesson level mark page pages part parts phase plate psalm pt. round scene schedule "
    "section sections series sonnet stage stanza step table tier title type unit vol. volume volumes war";

constexpr std::string_view regnal_names =
    "alexander alfonso benedict boniface carlos catherine charles christian clement constantine darius edward "
    "elizabeth felipe ferdinand francis frederick george gregory gustav henry innocent isabella ivan james john "
    "joseph julius leo leopold louis mary napoleon nicholas otto paul peter philip pius ramesses ramses richard robert "
    "urban victor wilhelm william";

// Zero unless `word` is a Roman numeral in standard form.
Index parse_roman_numeral(std::string_view word) {
  if (word.size() > 15 ||
      (word.find_first_not_of("IVXLCDM") != word.npos && word.find_first_not_of("ivx") != word.npos))
    return 0;
  const std::string lower = to_ascii_lower(word);
  std::string_view rest = lower;
  Index value = 0;
  for (const auto& [letters, amount] : numerals)
    for (; rest.starts_with(letters); rest.remove_prefix(letters.size())) value += amount;
  std::string standard;
  for (Index remainder = value; const auto& [letters, amount] : numerals)
    for (; remainder >= amount; remainder -= amount) standard += letters;
  return standard == lower ? value : 0;
}

// Whether the text after "I" shows that it is not the subject of a verb.
bool excludes_pronoun(std::string_view after) {
  if (after.starts_with('\'')) return after.starts_with("'s");
  return !after.starts_with(' ') || is_listed(get_next_word(after), "and of is in to has");
}

bool is_regnal_number(const Context& context, std::string_view word, std::string_view after) {
  const std::string_view previous = context.get_previous_token();
  if (!is_ascii_upper(word[0]) || !is_capitalized(previous)) return false;
  const std::string_view earlier = context.get_previous_token(2);
  const bool has_title = is_listed(earlier, "king queen pope emperor empress tsar czar prince sultan pharaoh");
  const bool is_generation = word.size() > 1 && is_listed(earlier, regnal_names) && is_ascii_letter(previous.back());
  if (!is_listed(previous, regnal_names) && !(has_title && is_ascii_letter(previous.back())) && !is_generation)
    return false;
  if (word.size() > 1 || has_title) return true;
  // "John V. Smith" has a middle initial.
  const std::string_view next = get_next_word(after.substr(after.starts_with('.') ? 1 : 0));
  if (is_capitalized(next) && !is_function_word(next)) return false;
  return word != "I" || excludes_pronoun(after) || !is_ascii_letter(get_last_byte(earlier));
}

// Whether the numeral labels an item of a list, as in "(iv)", or a heading of an outline, as in "I. Introduction".
bool is_item_label(const Context& context, std::string_view word, std::string_view after) {
  constexpr std::size_t max_heading_bytes = 60;
  const std::string_view before = context.before;
  if (after.starts_with(") ") && is_ascii_lower(word[0]) && word != "x")
    return before == "(" || before.ends_with(" (") || before.ends_with("\n(");
  if (!(before.empty() || before.ends_with('\n')) || !after.starts_with(". ")) return false;
  const std::string_view heading = after.substr(2, max_heading_bytes);
  const std::size_t end = heading.find_first_of(".!?,\n");
  return end != heading.npos && heading[end] == '\n';
}

}  // namespace

std::optional<Expansion> expand_roman_numeral(const Context& context, std::string_view word) {
  const Index value = parse_roman_numeral(word);
  if (value == 0 || (word.size() == 1 && value > 10)) return std::nullopt;  // Appendix C
  const std::string_view previous = context.get_previous_token(), after = context.rest.substr(word.size());
  const Expansion cardinal{spell_cardinal(value, context.style), word.size(), true};
  if (value < 40 && is_item_label(context, word, after)) return cardinal;
  // Transcripts in a single letter case often lack punctuation too, so only a few nouns rule out the pronoun.
  const bool has_single_case = word == "i" || (word == "I" && is_ascii_upper(get_last_byte(previous)));
  if (has_single_case && !is_listed(previous, "chapter scene volume") &&
      !(word == "I" && is_listed(previous, numbered_nouns) && !after.starts_with(' ') && !after.starts_with('\'')))
    return std::nullopt;
  if (value < 40 && is_regnal_number(context, word, after))
    return Expansion{"the " + make_ordinal(cardinal.words), word.size()};
  if (is_listed(previous, numbered_nouns) && value < 400) {
    if (value != 1 || excludes_pronoun(after)) return cardinal;
    const bool is_label = is_capitalized(previous) && !is_listed(context.get_previous_token(2), "this that");
    return word == "I" && is_label ? std::optional(cardinal) : std::nullopt;
  }
  if (!is_ascii_upper(word[0])) return std::nullopt;
  const std::string_view line_end = after.substr(after.starts_with('.') ? 1 : 0);
  const bool is_heading = (context.before.empty() || context.before.ends_with('\n')) && line_end.starts_with('\n');
  // "IV" alone is usually "intravenous", and the listed numerals are sizes or placeholders.
  const bool is_unambiguous = word.size() > 1 && (value < 40 || word.size() > 3) && !is_listed(word, "xx xxx") &&
                              (word != "IV" || (is_capitalized(previous) && !is_function_word(previous)));
  const bool continues_list =
      word != "I" && value < 40 && (context.before.ends_with('-') || is_listed(previous, "and to")) &&
      parse_roman_numeral(
          get_prefix(context.get_previous_token(context.before.ends_with('-') ? 1 : 2), is_ascii_upper)) > 0;
  return (is_heading && value < 400) || is_unambiguous || continues_list ? std::optional(cardinal) : std::nullopt;
}

}  // namespace sonant::english
