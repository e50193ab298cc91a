#include "text/alphabetic.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/wording.h"
#include "io/text_file.h"
#include "text/braces.h"
#include "text/english.h"
#include "text/unicode.h"

namespace sonant {
namespace {

// A longer run of punctuation, such as the dots in a table of contents, would only lengthen the decoder's input.
constexpr Index max_consecutive_marks = 8;

bool is_in_word(char32_t character) { return is_letter(character) || character == '\''; }

// The substitute for a mark that a small corpus may lack. Zero for other characters.
char32_t get_substitute_mark(char32_t mark) {
  if (is_among(mark, U"!?.")) return '.';
  if (is_among(mark, U";:,")) return ',';
  return is_among(mark, U"- ") ? ' ' : 0;
}

class AlphabeticReader {
 public:
  AlphabeticReader(const AlphabeticRules& rules, const Lexicon& lexicon, ReadingReport* report)
      : rules_(rules), lexicon_(lexicon), report_(report) {}

  Reading read(std::u32string_view text) && {
    reading_.symbols.reserve(text.size());
    for (const TextSpan& span : split_at_braces(text)) {
      if (span.is_braced) {
        add_braced_phones(span.text);
      } else {
        add_text(clean(span.text));
      }
    }
    remove_trailing_space();
    return std::move(reading_);
  }

 private:
  std::u32string clean(std::u32string_view written) const {
    std::u32string text = rules_.text.fold_case_and_typography(written);
    if (rules_.folds_accents) text = fold_accents(text);
    return rules_.text.version == 1 && rules_.text.is_english() ? expand_english(text, rules_.style) : text;
  }

  bool is_in_table(char32_t character) const { return rules_.table->find(to_utf8(character)).has_value(); }

  void reject(const TextError& error) {
    if (report_ == nullptr) throw error;
    report_->add_skipped(error);
    follows_skipped_ = true;
  }

  void add_text(std::u32string_view text) {
    while (!text.empty()) {
      std::size_t length = std::ranges::find_if_not(text, is_in_word) - text.begin();
      if (length > 0) {
        add_word(text.substr(0, length));
      } else if (is_numeral(text[0])) {
        length = std::ranges::find_if_not(text, is_numeral) - text.begin();
        reject(
            {"the text has digits that no rule reads out", '"' + to_utf8(text.substr(0, std::min(length, 40UZ))) + '"',
             rules_.text.language == Language::none
                 ? "write the number in words, as it is spoken, or train with text.language set to the language's code"
                 : "write the number in words, as it is spoken"});
      } else if (text[0] == letter_name_marker) {
        is_letter_name_ = true;
      } else if (report_ != nullptr && text.starts_with(U"--") && !is_in_table('-')) {
        remove_trailing_space();
        add_marks(U", ");
        length = 2;
      } else {
        add_marks(text.substr(0, 1));
      }
      text.remove_prefix(std::max(length, 1UZ));
    }
  }

  // An apostrophe at either end is part of the word if the lexicon says so, as in 'em, and is a quote otherwise.
  void add_word(std::u32string_view word) {
    const std::size_t begin = word.find_first_not_of('\''), end = word.find_last_not_of('\'') + 1;
    if (begin == word.npos) return add_marks(word);
    ++reading_.word_count;
    if (end - begin < word.size() && add_pronunciation(word)) return;
    add_marks(word.substr(0, begin));
    const std::u32string_view bare = word.substr(begin, end - begin);
    if (!add_pronunciation(bare)) spell(bare);
    add_marks(word.substr(end));
  }

  std::optional<std::string_view> find_pronunciation(std::u32string_view word) {
    const bool is_letter_name = std::exchange(is_letter_name_, false);
    if (lexicon_.empty()) return std::nullopt;
    // CMUdict lists the name of a letter with a period.
    std::optional<std::string_view> phones =
        is_letter_name ? lexicon_.find("a." + to_utf8(word.substr(1))) : std::nullopt;
    if (!phones) phones = lexicon_.find(to_utf8(word));
    const bool may_fold = rules_.text.version > 1 && rules_.text.is_english();
    return phones || !may_fold ? phones : lexicon_.find(to_utf8(fold_accents(word)));
  }

  bool add_pronunciation(std::u32string_view word) {
    const std::optional<std::string_view> phones = find_pronunciation(word);
    if (!phones) return false;
    for (const std::string_view phone : split_words(*phones)) add_phone(phone);
    reading_.text += to_utf8(word);
    ++reading_.lexicon_word_count;
    return true;
  }

  void spell(std::u32string_view word) {
    if (!rules_.can_spell) {
      return reject(
          {"a word is not in the lexicon, and the model has no letters to spell it", '"' + to_utf8(word) + '"',
           "write its phones in braces, such as {HH AH0 L OW1}, or give the model a text.lexicon that has it"});
    }
    for (const char32_t character : word) {
      if (character == '\'') {
        add_marks(U"'");
      } else {
        add_letter(character);
      }
    }
  }

  void add_letter(char32_t letter) {
    std::u32string spelling(1, letter);
    if (rules_.table != nullptr && !is_in_table(letter)) {
      const auto fits_table = [&](std::u32string_view parts) {
        return std::ranges::all_of(parts, [&](char32_t part) { return is_in_table(part); });
      };
      if (std::u32string components = to_nfd(letter); fits_table(components)) {
        spelling = std::move(components);
      } else if (std::u32string folded = fold_accents(spelling); fits_table(folded)) {
        spelling = std::move(folded);
      } else if (report_ != nullptr) {
        return reject(symbol_outside_table(to_utf8(letter)));
      }
    }
    for (const char32_t character : spelling) add_character(character);
    mark_speakable();
  }

  void add_braced_phones(std::u32string_view text) {
    std::vector<std::string> phones = sounds_in(text);
    std::erase_if(phones, [&](const std::string& phone) { return !add_phone(phone); });
    if (!phones.empty()) reading_.text += fmt::format("{{{}}}", fmt::join(phones, " "));
  }

  bool add_phone(std::string_view phone) {
    if (phone.size() >= longest_symbol_bytes) {
      reject({"a phone is too long", counted(std::ssize(phone), "byte"), "put spaces between the phones"});
      return false;
    }
    if (!rules_.keeps_stress && phone.size() > 1 && is_digit(phone.back())) phone.remove_suffix(1);
    std::string symbol = phone_prefix + std::string(phone);
    if (report_ != nullptr && !rules_.table->find(symbol)) {
      reject(symbol_outside_table(symbol));
      return false;
    }
    reading_.symbols.push_back(std::move(symbol));
    mark_speakable();
    return true;
  }

  void add_marks(std::u32string_view marks) {
    for (const char32_t mark : marks) {
      if (mark == ' ' && (reading_.text.empty() || reading_.text.ends_with(' '))) continue;
      if (report_ == nullptr) {
        add_character(mark);
      } else if (consecutive_mark_count_ < max_consecutive_marks || mark == ' ') {
        add_mark_from_table(mark);
      }
    }
  }

  void add_mark_from_table(char32_t mark) {
    const char32_t substitute = get_substitute_mark(mark);
    if (follows_skipped_ && is_among(substitute, U".,")) remove_trailing_space();
    if (is_in_table(mark)) {
      if (mark != ' ') ++consecutive_mark_count_;
      return add_character(mark);
    }
    if (is_silent_mark(mark)) return;
    if (mark == ' ') {
      reading_.text += ' ';
    } else if (substitute == 0 || substitute == ' ') {
      if (substitute == 0) reject(symbol_outside_table(to_utf8(mark)));
      add_marks(U" ");
    } else if (is_in_table(substitute)) {
      report_->add_warning(fmt::format(R"(the model was not trained on "{}", and reads it as "{}")", to_utf8(mark),
                                       to_utf8(substitute)));
      add_mark_from_table(substitute);
    } else {
      report_->add_warning(fmt::format(R"(the model was not trained on "{}", and omits it)", to_utf8(mark)));
      reading_.text += to_utf8(mark);
    }
  }

  void add_character(char32_t character) { reading_.text += reading_.symbols.emplace_back(to_utf8(character)); }

  void mark_speakable() {
    reading_.speakable = true;
    follows_skipped_ = false;
    consecutive_mark_count_ = 0;
  }

  void remove_trailing_space() {
    if (reading_.text.ends_with(' ')) reading_.text.pop_back();
    if (!reading_.symbols.empty() && reading_.symbols.back() == " ") reading_.symbols.pop_back();
  }

  const AlphabeticRules& rules_;
  const Lexicon& lexicon_;
  ReadingReport* report_;
  Reading reading_;
  bool is_letter_name_ = false;   // The next word follows `letter_name_marker`.
  bool follows_skipped_ = false;  // Something was skipped since the last letter or phone.
  Index consecutive_mark_count_ = 0;
};

}  // namespace

Reading read_alphabetic(std::string_view text, const AlphabeticRules& rules, const Lexicon& lexicon,
                        ReadingReport* report) {
  return AlphabeticReader(rules, lexicon, report).read(decode_text(text));
}

}  // namespace sonant
