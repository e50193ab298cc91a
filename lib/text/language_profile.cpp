#include "text/language_profile.h"

#include <unicode/ulocdata.h>
#include <unicode/uset.h>

#include <algorithm>
#include <ranges>
#include <tuple>

#include "io/text_file.h"
#include "text/ascii.h"
#include "text/locale_numbers.h"
#include "text/unicode.h"

namespace sonant {
namespace {

// These make up about a quarter of English text, and are rare in other languages.
constexpr std::string_view english_words =
    "the and of to that it you with for this his she they have are not what from at my be were which would there "
    "please";

// Frequent words of other languages that are written mostly in ASCII.
constexpr std::string_view foreign_words =
    "der das und ist nicht ein eine ich sie wir mit auf im le les et est une il elle nous dans el los las que es una "
    "por "
    "con para della che di sono het een niet zijn voor yang dan tidak ini itu och att det og er na ya kwa";

constexpr std::size_t max_counted_words = 200, max_suggestions = 4;

bool is_upper(char32_t character) { return to_lower(character) != character; }

}  // namespace

void LanguageProfile::add_transcript(std::string_view text) {
  if (!to_nfc(text)) return;
  const std::u32string characters = decode_text(text);
  ++row_count_;
  non_ascii_row_count_ +=
      std::ranges::any_of(characters, [](char32_t each) { return each >= 0x80 && is_letter(each); });
  turkic_row_count_ += characters.find_first_of(U"ıİ") != std::u32string::npos;
  digit_row_count_ += std::ranges::any_of(characters, is_digit);
  for (std::u32string_view rest = characters; !rest.empty();) {
    const std::u32string_view word(rest.begin(), std::ranges::find_if_not(rest, is_letter));
    if (!word.empty()) add_word(word);
    const std::size_t braced_length = rest[0] == '{' ? rest.find('}') + 1 : 0;
    rest.remove_prefix(std::max({word.size(), braced_length, 1UZ}));
  }
}

void LanguageProfile::add_word(std::u32string_view word) {
  const std::string bytes = to_utf8(word);
  ++word_count_;
  english_word_count_ += is_listed(bytes, english_words);
  foreign_word_count_ += is_listed(bytes, foreign_words);
  if (words_.size() < max_counted_words) words_.insert(bytes);
  const auto is_inner_capital = [](char32_t first, char32_t second) { return !is_upper(first) && is_upper(second); };
  if (std::ranges::adjacent_find(word, is_inner_capital) != word.end() && bytes.size() == word.size()) {
    ++mixed_case_word_count_;
    if (mixed_case_words_.size() < max_counted_words) mixed_case_words_.insert(bytes);
  }
  for (const char32_t letter : word)
    if (letter >= 0x80) ++non_ascii_letter_counts_[to_lower(letter)];
}

bool LanguageProfile::contradicts_english() const {
  if (non_ascii_row_count_ >= 3 && 10 * non_ascii_row_count_ >= 3 * row_count_)
    return 20 * english_word_count_ < word_count_;
  if (foreign_word_count_ >= 5 && 10 * foreign_word_count_ >= word_count_)
    return 50 * english_word_count_ < word_count_;
  // Word lists and commands also lack function words, so an ASCII corpus must have sentences and a varied vocabulary.
  const bool has_sentences = word_count_ >= std::max<Index>(100, 4 * row_count_) &&
                             words_.size() >= (digit_row_count_ > 0 ? 30 : max_counted_words);
  return has_sentences && 50 * english_word_count_ < word_count_;
}

TextRules LanguageProfile::select_rules(const Language& language) const {
  TextRules rules = TextRules::make_default(language);
  if (language == Language::zh) return rules;
  const bool has_case_sensitive_letters = mixed_case_words_.size() >= 3 && 7 * mixed_case_word_count_ >= word_count_ &&
                                          20 * english_word_count_ < word_count_;
  if (rules.is_english() && (contradicts_english() || has_case_sensitive_letters)) rules.language = Language::none;
  if (has_case_sensitive_letters) {
    rules.letter_case = LetterCase::preserved;
  } else if (rules.language == Language::none && 5 * turkic_row_count_ > row_count_) {
    rules.letter_case = LetterCase::turkic_lower;
  }
  return rules;
}

std::vector<std::string> LanguageProfile::suggest_languages() const {
  if (non_ascii_letter_counts_.empty()) return {};
  // The count of letters outside the language's alphabet, the alphabet's size, and the code.
  std::vector<std::tuple<Index, Index, std::string>> candidates;
  for (const std::string& code : list_languages_with_numbers()) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::LocalULocaleDataPointer data(ulocdata_open(code.c_str(), &status));
    const icu::LocalUSetPointer alphabet(
        ulocdata_getExemplarSet(data.getAlias(), nullptr, 0, ULOCDATA_ES_STANDARD, &status));
    if (U_FAILURE(status)) continue;
    Index missing_count = 0;
    for (const auto& [letter, count] : non_ascii_letter_counts_)
      if (uset_contains(alphabet.getAlias(), static_cast<UChar32>(letter)) == 0) missing_count += count;
    candidates.emplace_back(missing_count, uset_size(alphabet.getAlias()), code);
  }
  std::ranges::sort(candidates);
  Index letter_count = 0;
  for (const Index count : std::views::values(non_ascii_letter_counts_)) letter_count += count;
  std::vector<std::string> codes;
  for (const auto& [missing_count, size, code] : candidates | std::views::take(max_suggestions))
    if (missing_count == std::get<0>(candidates[0]) && 20 * missing_count <= letter_count) codes.push_back(code);
  return codes;
}

std::string LanguageProfile::get_mixed_case_example() const {
  return mixed_case_words_.empty() ? std::string() : *mixed_case_words_.begin();
}

}  // namespace sonant
