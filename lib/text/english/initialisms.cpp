#include <algorithm>

#include "text/english/expansions.h"
#include "text/pattern.h"

namespace sonant::english {
namespace {

constexpr std::size_t max_initialism_letters = 6;
constexpr std::string_view vowels = "aeiouy";

// Initialisms that the spelling rules below would take for words.
constexpr std::string_view known_initialisms =
    "aarp aclu adhd asap ceo cia dod doj edt est eu faq fbi gop hiv ieee mit nih nyc nypd roi sos suv ucla uefi ufo uk "
    "usa "
    "usaf usda vip ymca ywca";

// Words and acronyms that those rules would spell.
constexpr std::string_view known_words =
    "ah am an as at be by do go ha he hi if in is it me my no of oh on or so to up we "
    "act add age ago aid aim air all and any are arm art ask ate awe bye cry day die dry due ear eat egg end eye fee "
    "few fly fry guy hey hmm ice ill its joy key lie may odd off oil old one our out owe own pay say sea see she shh "
    "shy sky spy tea the tie too try two use way who why yes you psst unicef ascii";

constexpr std::string_view onsets =
    "bl br ch chr cl cr dr dw fl fr gh gl gn gr kn ph phr pl pr ps qu rh sc sch scr sh shr sk sl sm sn sp sph spl spr "
    "sq st str sw th thr tr tw wh wr";
constexpr std::string_view codas =
    "bt ch ck ct ff ft gh ght gn hn ld lf lk ll lm lp lt lth mb mn mp mpt nc nch nct nd ng ngth nk nt nth ph pt pth rb "
    "rc rch rd rf rg rk rl rld rm rn rp rst rt rth sc sh sk sm sp ss st tch th tt wd wk wl wn wth xt zz";

bool has_vowel(std::string_view lower) { return lower.find_first_of(vowels) != lower.npos; }

// Whether English spelling allows the word's first and last consonant clusters.
bool is_pronounceable(std::string_view lower) {
  if (!has_vowel(lower) || lower.size() <= 2) return false;
  if (lower.size() == 3)
    return !vowels.substr(0, 5).contains(lower[0]) && vowels.contains(lower[1]) && !vowels.contains(lower[2]);
  const std::string_view onset = lower.substr(0, lower.find_first_of(vowels));
  std::string_view coda = lower.substr(lower.find_last_of(vowels) + 1);
  if (coda.ends_with('s')) coda.remove_suffix(1);
  return (onset.size() <= 1 || is_listed(onset, onsets)) && (coda.size() <= 1 || is_listed(coda, codas));
}

bool is_upper_case_word(std::string_view word) {
  const std::string lower = to_ascii_lower(word);
  return word.size() > 1 && std::ranges::all_of(word, is_ascii_upper) && !is_listed(word, known_initialisms) &&
         (is_pronounceable(lower) || is_listed(word, known_words));
}

// In a heading or a shout, capitals do not indicate an initialism.
bool is_in_upper_case_phrase(const Context& context, std::string_view after) {
  return is_upper_case_word(context.get_previous_token()) || is_upper_case_word(get_next_word(after));
}

}  // namespace

std::optional<Expansion> expand_dotted_initialism(const Context& context) {
  if (get_byte(context.rest, 1) != '.' || !is_ascii_letter(get_byte(context.rest, 2))) return std::nullopt;
  static const Pattern letters(R"([A-Za-z](?:\.[A-Za-z](?!\p{L}))+)");
  const std::optional<Match> match = letters.match_prefix(context.rest);
  if (!match) return std::nullopt;
  const std::size_t length = (*match)[0].size();
  return Expansion{spell_letters((*match)[0]),
                   length + get_period_length(context.rest.substr(length), Continuation::name)};
}

std::optional<Expansion> expand_initialism(const Context& context, std::string_view word) {
  const std::string_view capitals = get_prefix(word, is_ascii_upper), suffix = word.substr(capitals.size());
  const std::string_view after = context.rest.substr(word.size());
  if (capitals.empty() || capitals.size() > max_initialism_letters) return std::nullopt;
  if (capitals.size() == 1) {
    // The letter's name in A4, 4A, Q&A and "plan A".
    const bool is_label =
        is_ascii_digit(get_byte(after, 0)) || is_ascii_digit(get_last_byte(context.before)) ||
        context.before.ends_with('&') ||
        is_listed(context.get_previous_token(), "appendix class exhibit grade group option plan type vitamin");
    return word == "A" && is_label ? std::optional(Expansion{spell_letters(word), 1}) : std::nullopt;
  }
  const bool is_contraction = after.starts_with('\'') && is_ascii_upper(get_byte(after, 1)) && after[1] != 'S';
  if ((!suffix.empty() && suffix != "s") || is_contraction) return std::nullopt;
  // After these lower-case words, IT and WHO are not pronouns.
  const std::string_view previous = context.get_previous_token();
  const bool is_pronoun_as_noun =
      is_listed(capitals, "it who") && is_ascii_lower(get_last_byte(previous)) && is_listed(previous, "the an our in");
  const bool is_state = word.size() == 2 && previous.ends_with(',') && after.starts_with(' ') &&
                        get_prefix(after.substr(1), is_ascii_digit).size() == 5;  // Salem, OR 97301
  const bool is_noun = is_pronoun_as_noun || is_state;
  if (is_listed(capitals, known_words) && !is_noun) return std::nullopt;
  const std::string lower = to_ascii_lower(capitals);
  const bool is_spelled = is_noun || !has_vowel(lower) || is_listed(lower, known_initialisms) ||
                          (!is_pronounceable(lower) && lower != "ok" && !is_in_upper_case_phrase(context, after));
  if (!is_spelled) return std::nullopt;
  return Expansion{spell_letters(capitals) + (suffix.empty() ? "" : "'s"), word.size()};
}

}  // namespace sonant::english
