#include "text/mandarin.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/wording.h"
#include "io/text_file.h"
#include "text/braces.h"
#include "text/mandarin_numbers.h"
#include "text/pinyin.h"
#include "text/prosody.h"
#include "text/unicode.h"

namespace sonant {
namespace {

constexpr std::size_t longest_word = 8;  // characters

// Joins syllables with the marks between them, inside a pair of silences.
class SymbolWriter {
 public:
  explicit SymbolWriter(const MandarinRules& rules) : rules_(rules) { reading_.symbols.emplace_back(silence_symbol); }

  void add_syllable(const Syllable& syllable) {
    if (mark_ == 0 && has_pause_ && rules_.marks_pauses) mark_ = 3;
    if (reading_.speakable) close_syllable(true);
    mark_ = 0;
    has_pause_ = has_question_ = false;
    reading_.symbols.push_back(syllable.initial);
    reading_.symbols.push_back(syllable.toned_final);
    if (syllable.has_erhua) reading_.symbols.emplace_back("er5");
    reading_.speakable = true;
  }

  void add_syllables(std::string_view pinyin) {
    for (const std::string_view syllable : split_words(pinyin)) add_syllable(parse_syllable(syllable));
  }

  // Takes the prosody mark or other character that `text` begins with, and returns its length.
  std::size_t add_mark(std::u32string_view text) {
    if (text[0] == '#') {
      const int level = mark_level(text);
      if (level == 4) has_pause_ = true;
      if (level != 4) mark_ = level;
      return 2;
    }
    has_pause_ |= is_among(text[0], U",.;:!?。、…—");
    has_question_ |= text[0] == '?' && rules_.marks_questions;
    return 1;
  }

  Reading finish() && {
    if (reading_.speakable) close_syllable(false);
    reading_.symbols.emplace_back(silence_symbol);
    return std::move(reading_);
  }

 private:
  void close_syllable(bool more_follow) {
    if (mark_ > 0 || more_follow) reading_.symbols.push_back(fmt::format("#{}", mark_));
    if (has_question_) reading_.symbols.emplace_back(question_symbol);
  }

  const MandarinRules& rules_;
  Reading reading_;
  // What has come since the last syllable.
  int mark_ = 0;
  bool has_pause_ = false, has_question_ = false;
};

// Full-width forms become ASCII, except the comma, which must not be taken to group digits.
std::u32string decode_narrow(std::string_view bytes) {
  std::u32string text = decode_text(bytes);
  for (char32_t& character : text) {
    if (character == U'，') character = U'、';
    if (character >= U'！' && character <= U'～') character -= U'！' - U'!';
  }
  return text;
}

TextError foreign_letter(char32_t letter, std::string fix) {
  return {"Mandarin text has a letter that is not a Chinese character", describe_character(letter), std::move(fix)};
}

TextError count_mismatch(std::u32string_view text, const std::vector<Syllable>& syllables) {
  const Index erhua = std::ranges::count_if(syllables, &Syllable::has_erhua);
  return {
      "the syllables do not match the characters",
      fmt::format("{} and {}{}", counted(std::ranges::count_if(text, is_hanzi), "character"),
                  counted(std::ssize(syllables), "syllable"), erhua > 0 ? fmt::format(", {} with erhua", erhua) : ""),
      "give each character one syllable, or one such as zher4 to 这儿; write numbers as characters"};
}

// Reads the longest word of the lexicon that `text` begins with, and returns its length.
std::size_t add_longest_word(std::u32string_view text, const Lexicon* lexicon, SymbolWriter& writer) {
  if (lexicon == nullptr) {
    throw TextError("Mandarin characters have no pinyin", describe_character(text[0]),
                    "use data.format=baker, with a line of pinyin below each text, or write the text as pinyin in "
                    "braces, such as {ni2 hao3}");
  }
  text = text.substr(0, longest_word);
  for (std::size_t length = std::ranges::find_if_not(text, is_hanzi) - text.begin(); length > 0; --length) {
    if (const std::optional<std::string_view> pinyin = lexicon->find(to_utf8(text.substr(0, length)))) {
      writer.add_syllables(*pinyin);
      return length;
    }
  }
  throw TextError("the model has not learned to read a character", describe_character(text[0]),
                  "write its pinyin in braces, such as {ni2 hao3}");
}

std::size_t add_number(std::u32string_view text, SymbolWriter& writer) {
  const WrittenNumber number = scan_number(text);
  writer.add_syllables(speak_mandarin_number(number, character_at(text, number.length)));
  return number.length;
}

// Reads the word, number or mark that `text` begins with, and returns its length.
std::size_t add_next(std::u32string_view text, const Lexicon* lexicon, SymbolWriter& writer) {
  const char32_t first = text[0];
  if (is_hanzi(first)) return add_longest_word(text, lexicon, writer);
  if (is_digit(first)) return add_number(text, writer);
  if (is_letter(first)) {
    throw foreign_letter(first,
                         "write it in characters, or as pinyin in braces such as {ni2 hao3}; text in another "
                         "language needs another text.language");
  }
  if (is_punctuation(first) || is_space(first) || is_invisible(first) || first == '~') return writer.add_mark(text);
  throw symbol_outside_table(to_utf8(first));
}

}  // namespace

Reading read_with_pinyin(std::string_view bytes, std::string_view pinyin, const MandarinRules& rules) {
  for (const char32_t character : decode_text(bytes)) {
    if (!is_letter(character) || is_hanzi(character)) continue;
    TextError error = foreign_letter(character, "none is needed: the row is left out, as letters have no pinyin");
    error.is_usual = true;
    throw error;
  }
  const std::u32string text = decode_narrow(bytes);
  const std::vector<std::string> spellings = sounds_in(decode_text(pinyin));
  std::vector<Syllable> syllables;
  for (const std::string& spelling : spellings) syllables.push_back(parse_syllable(spelling));

  SymbolWriter writer(rules);
  std::vector<std::pair<std::string, std::string>> words;
  std::size_t used = 0, word_start = 0;
  std::string word_pinyin;
  for (std::size_t place = 0; place < text.size();) {
    if (!is_hanzi(text[place])) {
      word_start = place += writer.add_mark(std::u32string_view(text).substr(place));
      word_pinyin.clear();
      continue;
    }
    if (used == syllables.size() || (syllables[used].has_erhua && !is_among(character_at(text, place + 1), U"儿兒")))
      throw count_mismatch(text, syllables);
    const std::string& spelling = spellings[used];
    const Syllable& syllable = syllables[used++];
    writer.add_syllable(syllable);
    const std::size_t length = syllable.has_erhua ? 2 : 1;
    words.emplace_back(to_utf8(text.substr(place, length)), spelling);
    if (syllable.has_erhua)
      words.emplace_back(to_utf8(text[place]), std::string(spelling).erase(spelling.size() - 2, 1));
    word_pinyin.append(word_pinyin.empty() ? "" : " ").append(spelling);
    place += length;
    const std::size_t word_length = place - word_start;
    if (!is_hanzi(character_at(text, place)) && word_length > length && word_length <= longest_word)
      words.emplace_back(to_utf8(text.substr(word_start, word_length)), word_pinyin);
  }
  if (used < syllables.size()) throw count_mismatch(text, syllables);
  Reading reading = std::move(writer).finish();
  reading.pinyin_words = std::move(words);
  return reading;
}

Reading read_mandarin(std::string_view bytes, const Lexicon* lexicon, const MandarinRules& rules,
                      ReadingReport* report) {
  const std::u32string text = decode_narrow(bytes);
  SymbolWriter writer(rules);
  for (TextSpan span : split_at_braces(text)) {
    if (!span.is_braced) {
      while (!span.text.empty()) {
        try {
          span.text.remove_prefix(add_next(span.text, lexicon, writer));
        } catch (const TextError& error) {
          if (report == nullptr) throw;
          report->add_skipped(error);
          span.text.remove_prefix(1);
        }
      }
      continue;
    }
    for (const std::string& sound : sounds_in(span.text)) {
      if (sound.size() == 2 && sound[0] == '#') {
        writer.add_mark(decode_text(sound));
      } else {
        writer.add_syllable(parse_syllable(sound));
      }
    }
  }
  return std::move(writer).finish();
}

}  // namespace sonant
