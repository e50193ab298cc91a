#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "text/english/expansions.h"
#include "text/pattern.h"

namespace sonant::english {
namespace {

// The context in which a word is an abbreviation.
enum class Usage {
  title,            // With a period, or before a capitalised word: Mr Smith.
  title_or_word,    // Capitalised, before a capitalised word: Gen. Lee, but not "the next gen."
  name_suffix,      // With a period, or capitalised after a capitalised word: Acme Ltd.
  before_number,    // With a period, before a number: No. 5, but not "No. I won't."
  within_sentence,  // With or without a period: vs.
  anywhere          // With or without a period, possibly at the end of a sentence: etc.
};

struct Abbreviation {
  std::string_view written, spoken;
  Usage usage;
};

using enum Usage;
constexpr Abbreviation abbreviations[] = {{"mr", "mister", title},
                                          {"mrs", "missus", title},
                                          {"messrs", "messieurs", title},
                                          {"dr", "doctor", title},
                                          {"drs", "doctors", title},
                                          {"prof", "professor", title},
                                          {"capt", "captain", title},
                                          {"lt", "lieutenant", title},
                                          {"lieut", "lieutenant", title},
                                          {"sgt", "sergeant", title},
                                          {"cpl", "corporal", title},
                                          {"pvt", "private", title},
                                          {"cmdr", "commander", title},
                                          {"supt", "superintendent", title},
                                          {"mme", "madame", title},
                                          {"mlle", "mademoiselle", title},
                                          {"st", "saint", title},
                                          {"maj", "major", title},
                                          {"ms", "miz", title_or_word},
                                          {"mt", "mount", title_or_word},
                                          {"ft", "fort", title_or_word},
                                          {"rev", "reverend", title_or_word},
                                          {"hon", "honorable", title_or_word},
                                          {"gen", "general", title_or_word},
                                          {"col", "colonel", title_or_word},
                                          {"adm", "admiral", title_or_word},
                                          {"gov", "governor", title_or_word},
                                          {"sen", "senator", title_or_word},
                                          {"rep", "representative", title_or_word},
                                          {"pres", "president", title_or_word},
                                          {"fr", "father", title_or_word},
                                          {"det", "detective", title_or_word},
                                          {"insp", "inspector", title_or_word},
                                          {"jr", "junior", name_suffix},
                                          {"sr", "senior", name_suffix},
                                          {"esq", "esquire", name_suffix},
                                          {"inc", "incorporated", name_suffix},
                                          {"ltd", "limited", name_suffix},
                                          {"co", "company", name_suffix},
                                          {"corp", "corporation", name_suffix},
                                          {"bros", "brothers", name_suffix},
                                          {"ave", "avenue", name_suffix},
                                          {"blvd", "boulevard", name_suffix},
                                          {"rd", "road", name_suffix},
                                          {"ln", "lane", name_suffix},
                                          {"hwy", "highway", name_suffix},
                                          {"pkwy", "parkway", name_suffix},
                                          {"sq", "square", name_suffix},
                                          {"univ", "university", name_suffix},
                                          {"assn", "association", name_suffix},
                                          {"ariz", "Arizona", name_suffix},
                                          {"calif", "California", name_suffix},
                                          {"colo", "Colorado", name_suffix},
                                          {"fla", "Florida", name_suffix},
                                          {"mich", "Michigan", name_suffix},
                                          {"minn", "Minnesota", name_suffix},
                                          {"okla", "Oklahoma", name_suffix},
                                          {"tenn", "Tennessee", name_suffix},
                                          {"no", "number", before_number},
                                          {"nos", "numbers", before_number},
                                          {"vol", "volume", before_number},
                                          {"vols", "volumes", before_number},
                                          {"fig", "figure", before_number},
                                          {"figs", "figures", before_number},
                                          {"ch", "chapter", before_number},
                                          {"chap", "chapter", before_number},
                                          {"sec", "section", before_number},
                                          {"para", "paragraph", before_number},
                                          {"art", "article", before_number},
                                          {"eq", "equation", before_number},
                                          {"p", "page", before_number},
                                          {"pp", "pages", before_number},
                                          {"pg", "page", before_number},
                                          {"pt", "part", before_number},
                                          {"op", "opus", before_number},
                                          {"apt", "apartment", before_number},
                                          {"ste", "suite", before_number},
                                          {"rm", "room", before_number},
                                          {"rte", "route", before_number},
                                          {"ext", "extension", before_number},
                                          {"tel", "telephone", before_number},
                                          {"c", "circa", before_number},
                                          {"ca", "circa", before_number},
                                          {"est", "established", before_number},
                                          {"max", "maximum", before_number},
                                          {"min", "minimum", before_number},
                                          {"ver", "version", before_number},
                                          {"vs", "versus", within_sentence},
                                          {"viz", "namely", within_sentence},
                                          {"cf", "compare", within_sentence},
                                          {"approx", "approximately", within_sentence},
                                          {"incl", "including", within_sentence},
                                          {"etc", "et cetera", anywhere},
                                          {"dept", "department", anywhere},
                                          {"govt", "government", anywhere},
                                          {"misc", "miscellaneous", anywhere},
                                          {"avg", "average", anywhere},
                                          {"bldg", "building", anywhere},
                                          {"lbs", "pounds", anywhere}};

// Abbreviations with internal punctuation or mixed case.
struct Phrase {
  std::string_view written, spoken;
  Continuation continuation;
};
constexpr Phrase phrases[] = {{"e.g", "for example", Continuation::anything},
                              {"i.e", "that is", Continuation::anything},
                              {"et al", "and others", Continuation::lower_case},
                              {"ph.d", "p h d", Continuation::name},
                              {"phd", "p h d", Continuation::name},
                              {"w/o", "without", Continuation::lower_case},
                              {"w/", "with", Continuation::lower_case},
                              {"c/o", "care of", Continuation::lower_case},
                              {"n/a", "not applicable", Continuation::lower_case}};

constexpr std::string_view saints =
    "edmunds albans andrew andrews ann anne anthony augustine bernard catherine clair croix david francis george "
    "helena helens "
    "ives james john johns joseph kitts laurent lawrence louis lucia luke mark martin mary matthew michael moritz "
    "nicholas pancras patrick paul peter petersburg stephen thomas valentine vincent";

constexpr std::string_view street_names = "broad cedar chestnut elm high main maple oak pine walnut wall";

constexpr std::string_view address_suffixes = "n s e w ne nw se sw north south east west apt suite ste";

const Abbreviation* find_abbreviation(std::string_view lower) {
  static const auto index =
      abbreviations |
      std::views::transform([](const Abbreviation& entry) { return std::pair(entry.written, &entry); }) |
      std::ranges::to<std::unordered_map<std::string_view, const Abbreviation*>>();
  const auto entry = index.find(lower);
  return entry == index.end() ? nullptr : entry->second;
}

bool is_name(std::string_view token) {
  return is_capitalized(token) && is_ascii_alphanumeric(get_last_byte(token)) && !is_function_word(token);
}

// Whether St. or Dr. ends the name of a street. `after` follows the abbreviation and its period.
bool ends_street_name(const Context& context, bool is_saint_or_street, std::string_view after) {
  const std::string_view previous = context.get_previous_token(), next = get_next_word(after);
  const bool is_numbered_street = is_ascii_digit(get_byte(previous, 0)) && is_ascii_letter(get_last_byte(previous));
  const bool precedes_name = after.starts_with(' ') && is_capitalized(after.substr(1)) && !is_function_word(next) &&
                             !is_listed(next, address_suffixes);
  if (is_capitalized(after)) return false;
  if (!precedes_name) {
    const bool follows_noun = is_ascii_letter(get_last_byte(previous)) && !is_function_word(previous);
    const bool precedes_function_word = is_function_word(next) && !is_capitalized(next);
    return is_name(previous) || is_numbered_street ||
           (is_saint_or_street && (follows_noun || precedes_function_word) && !is_listed(next, saints));
  }
  if (!is_name(previous) && !is_numbered_street) return false;
  const std::string_view earlier = context.get_previous_token(2);
  if (!is_saint_or_street) return is_ascii_digit(get_last_byte(earlier)) && !is_ascii_digit(get_byte(previous, 0));
  if (is_listed(previous, street_names)) return true;
  // A capitalised word that starts a sentence is not evidence of a name: "Visit St. Cloud".
  const bool is_within_sentence = is_ascii_alphanumeric(get_last_byte(earlier)) || is_listed(earlier, "n. s. e. w.");
  return !is_listed(next, saints) && (is_numbered_street || is_within_sentence);
}

bool matches_usage(const Context& context, std::string_view word, Usage usage) {
  static const Pattern number(R"(\. ?(?:[$£€]?[0-9]|[IVX]{2,}\b|[ivx]{2,}\b))");
  static const Pattern year(R"(\. ?[0-9]{3})");
  const std::string_view after = context.rest.substr(word.size());
  const bool has_period = after.starts_with('.');
  std::string_view following = after.substr(has_period ? 1 : 0);
  if (following.starts_with(' ')) following.remove_prefix(1);
  const bool is_title_case = is_capitalized(word) && !is_ascii_upper(get_last_byte(word));
  const bool precedes_name = is_capitalized(word) && is_capitalized(following);
  switch (usage) {
    case title:
      return has_period || (is_title_case && precedes_name) || is_listed(word, "mr mrs");
    case title_or_word:
      if (is_function_word(get_prefix(following, is_ascii_letter)) && get_byte(following, 1) != '.') return false;
      return precedes_name && (has_period ? is_title_case || is_ascii_upper(get_byte(following, 1))
                                          : is_title_case && is_listed(word, "ms mt ft rev"));
    case name_suffix:
      if (word.size() == 2 && is_ascii_upper(word[1]) && !is_listed(word, "jr")) return false;  // Denver, CO.
      return has_period || (is_title_case && !after.starts_with('-') && is_capitalized(context.get_previous_token()));
    case before_number:
      // "He said no. 5 people left." continues with a new sentence, and "Vitamin C. 5 mg" is not "circa".
      if (word == "C" || word == "CA" || word == "Max" || word == "EST") return false;
      if (word == "c" && !year.match_prefix(after)) return false;
      if (word == "no" && is_listed(context.get_previous_token(), "said say says or")) return false;
      if (is_listed(word, "vol ch chap pt") && after.starts_with(". ") &&
          is_listed(get_next_word(after.substr(1)), "i v x"))
        return true;
      return has_period && number.match_prefix(after);
    case within_sentence:
      return has_period || is_listed(word, "vs approx");
    case anywhere:
      return true;
  }
  return false;
}

Continuation get_continuation(Usage usage) {
  if (usage == anywhere) return Continuation::lower_case;
  return usage == name_suffix ? Continuation::name : Continuation::anything;
}

std::optional<Expansion> expand_phrase(const Context& context, std::string_view word) {
  for (const auto& [written, spoken, continuation] : phrases) {
    if (word.size() > written.size() || to_ascii_lower(context.rest.substr(0, written.size())) != written) continue;
    const std::string_view after = context.rest.substr(written.size());
    // "E.G. Marshall" has initials.
    if (is_ascii_alphanumeric(get_byte(after, 0)) || (written[1] == '.' && is_ascii_upper(context.rest[2]))) continue;
    return Expansion{std::string(spoken), written.size() + get_period_length(after, continuation)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Expansion> expand_abbreviation(const Context& context, std::string_view word) {
  if (word.size() == 1 || is_listed(word, "et ph phd"))
    if (std::optional<Expansion> phrase = expand_phrase(context, word)) return phrase;
  const std::string lower = to_ascii_lower(word);
  const std::string_view after = context.rest.substr(word.size());
  const auto expand = [&](std::string_view spoken, Continuation continuation) {
    return Expansion{std::string(spoken), word.size() + get_period_length(after, continuation)};
  };
  if (word == "v" && is_capitalized(context.get_previous_token()) && after.starts_with(". "))
    return expand("versus", Continuation::anything);
  if ((lower == "st" || lower == "dr") && (after.starts_with('.') || word == "St" || word == "Dr")) {
    const std::string_view following = after.substr(after.starts_with('.') ? 1 : 0);
    if (ends_street_name(context, lower == "st", following)) {
      return expand(lower == "st" ? "street" : "drive", is_listed(get_next_word(following), address_suffixes)
                                                            ? Continuation::anything
                                                            : Continuation::lower_case);
    }
  }
  const Abbreviation* const entry = find_abbreviation(lower);
  if (entry == nullptr || !matches_usage(context, word, entry->usage)) return std::nullopt;
  const bool is_toolkit_spelling = lower == "mrs" && context.style == EnglishStyle::toolkit;
  return expand(is_toolkit_spelling ? "misess" : entry->spoken, get_continuation(entry->usage));
}

}  // namespace sonant::english
