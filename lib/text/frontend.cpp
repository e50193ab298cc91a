#include "text/frontend.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "io/text_file.h"
#include "text/braces.h"
#include "text/lexicon_file.h"
#include "text/mandarin.h"
#include "text/markup.h"
#include "text/non_speech_tags.h"
#include "text/normalization.h"
#include "text/pinyin.h"
#include "text/unicode.h"

namespace sonant {
namespace {

SymbolTable table_of(const std::vector<std::string>& symbols) {
  SymbolTable table;
  for (const std::string& symbol : symbols) table.add(symbol);
  return table;
}

// Its phones, and what it takes to spell a word that it lacks.
std::vector<std::string> symbols_of_lexicon(const Lexicon& lexicon, const Language& language) {
  std::set<char32_t> letters{' ', '\''};
  for (char32_t letter = 'a'; letter <= 'z' && language == Language::en; ++letter) letters.insert(letter);
  SymbolTable symbols;
  for (const auto& [word, phones] : lexicon.entries()) {
    for (const char32_t character : decode_text(word))
      if (is_letter(character)) letters.insert(character);
    for (const std::string_view phone : split_words(phones)) symbols.add(phone_prefix + std::string(phone));
  }
  for (const char32_t letter : letters) symbols.add(to_utf8(letter));
  return symbols.symbols();
}

}  // namespace

TextFrontend::TextFrontend(const TextSettings& settings)
    : language_(settings.language), rules_(settings.symbols), table_(table_of(symbols_of(settings.symbols))) {
  adapt(settings);
}

TextFrontend TextFrontend::with_symbols(const TextSettings& settings, const std::vector<std::string>& symbols) {
  TextSettings fitting = settings;
  fitting.symbols = SymbolSet::data;
  for (const auto& [name, set] : symbol_set_names()) {
    if (set == SymbolSet::data || symbols_of(set) != symbols) continue;
    fitting.symbols = set;
    fitting.language = set == SymbolSet::tensorflowtts_baker ? Language::zh : Language::en;
  }
  Tables tables = TextFrontend(fitting).tables();
  tables["symbols"] = symbols;
  return restore(tables);
}

void TextFrontend::adapt(const TextSettings& settings) {
  if (settings.symbols != SymbolSet::data && settings.symbols != rules_) {
    throw UsageError(fmt::format("text.symbols is {}, but the model's table is {}; set text.symbols=data to extend it",
                                 name_of(settings.symbols), name_of(rules_)));
  }
  if (settings.language != language_) {
    // A toolkit's cleaning is for its own language.
    rules_ = settings.symbols;
    pronunciations_ = pinyin_ = {};
    language_ = settings.language;
  }
  text_rules_ = TextRules::make_default(language_);
  lexicon_path_ = settings.lexicon;
  if (!lexicon_path_.empty()) pronunciations_ = read_lexicon(lexicon_path_, text_rules_);
  is_open_ = settings.symbols == SymbolSet::data;
  if (is_open_) add_symbols_of_rules();
}

void TextFrontend::set_text_rules(const TextRules& rules) {
  const bool changes_case = rules.letter_case != text_rules_.letter_case;
  text_rules_ = rules;
  if (!changes_case || lexicon_path_.empty()) return;
  pronunciations_ = read_lexicon(lexicon_path_, text_rules_);
  add_symbols_of_rules();
}

// Whatever a word can be read as is in the table, even if the corpus never has it.
void TextFrontend::add_symbols_of_rules() {
  if (!pronunciations_.empty()) add_symbols(symbols_of_lexicon(pronunciations_, language_));
  if (language_ != Language::zh) return;
  for (const std::string& symbol : mandarin_symbols()) table_.add(symbol);
  if (rules_ == SymbolSet::data) table_.add(question_symbol);
}

void TextFrontend::add_symbols(std::vector<std::string> symbols) {
  if (!is_open_) return;
  std::ranges::sort(symbols);
  for (const std::string& symbol : symbols) table_.add(symbol);
}

void TextFrontend::learn_pinyin(const PinyinCounts& counts) {
  if (counts.empty()) return;
  Lexicon::Entries entries = pinyin_.entries();
  std::map<std::string_view, Index> highest;
  for (const auto& [reading, count] : counts) {
    const auto& [word, pinyin] = reading;
    if (count <= highest[word]) continue;
    highest[word] = count;
    entries[word] = pinyin;
  }
  pinyin_ = Lexicon(entries);
}

AlphabeticRules TextFrontend::make_alphabetic_rules() const {
  const bool is_imported = rules_ != SymbolSet::data;
  // These models learned from a phonemiser that writes no stress, and have no letters unless they were extended.
  const bool is_torchaudio_phonemes = rules_ == SymbolSet::torchaudio_phonemes;
  return {.text = text_rules_,
          .style = is_imported && pronunciations_.empty() ? EnglishStyle::toolkit : EnglishStyle::plain,
          .folds_accents = is_imported && text_rules_.is_english(),
          .keeps_stress = !is_torchaudio_phonemes,
          .can_spell = !is_torchaudio_phonemes || is_open_ || table_.find("a").has_value()};
}

Reading TextFrontend::read_transcript(std::string_view text, std::string_view pinyin) const {
  if (language_ == Language::zh) {
    const bool is_own = rules_ == SymbolSet::data;
    if (pinyin.empty()) return read_mandarin(text, nullptr, {.marks_questions = is_own});
    return read_with_pinyin(text, pinyin, {.marks_questions = is_own, .marks_pauses = is_own});
  }
  if (!pinyin.empty())
    throw TextError("the corpus is Mandarin, but the language is not", "text.language=" + language_.code,
                    "set text.language=zh");
  AlphabeticRules rules = make_alphabetic_rules();
  if (text_rules_.version == 1) return read_alphabetic(text, rules, pronunciations_);
  if (!is_open_) rules.table = &table_;
  UntaggedText untagged = remove_non_speech_tags(text);
  Reading reading =
      read_alphabetic(normalize_transcript(untagged.text, text_rules_, {rules.style}), rules, pronunciations_);
  reading.non_speech_tags = std::move(untagged.tags);
  return reading;
}

std::string TextFrontend::normalize(std::string_view text, ReadingReport& report) const {
  const UntaggedText untagged = remove_non_speech_tags(text);
  for (const std::string& tag : untagged.tags)
    report.add_skipped({"a tag describes a sound", tag, "remove it, or write it without brackets to have it spoken"});
  // A transliteration may use the characters of mark-up as letters.
  const bool has_markup_letters = !text_rules_.is_english() && (table_.find("*") || table_.find("_"));
  const std::string plain = has_markup_letters ? untagged.text : remove_markup(untagged.text);
  return expand_to_words(remove_unpaired_braces(plain, report), text_rules_, {make_alphabetic_rules().style});
}

Reading TextFrontend::read(std::string_view sentence, ReadingReport* report) const {
  if (language_ != Language::zh) {
    AlphabeticRules rules = make_alphabetic_rules();
    rules.text.version = TextRules::current_version;
    rules.table = &table_;
    return read_alphabetic(sentence, rules, pronunciations_, report);
  }
  Reading reading = read_mandarin(sentence, &pinyin_, {.marks_questions = rules_ == SymbolSet::data}, report);
  if (report != nullptr) {
    std::erase_if(reading.symbols, [&](const std::string& symbol) {
      const bool is_missing = !table_.find(symbol);
      if (is_missing) report->add_skipped(symbol_outside_table(symbol));
      return is_missing;
    });
  }
  reading.text = fmt::to_string(fmt::join(reading.symbols, " "));
  return reading;
}

bool TextFrontend::is_passed_over(const std::string& symbol) const {
  return symbol.size() == 1 && is_silent_mark(symbol[0]) && !table_.find(symbol);
}

std::vector<Id> TextFrontend::encode(std::string_view sentence, ReadingReport* report) const {
  ReadingReport own_report;
  const Reading reading = read(sentence, report != nullptr ? report : &own_report);
  if (!own_report.get_skipped().empty()) throw own_report.get_skipped().front().error;
  if (!reading.speakable && report == nullptr) throw nothing_to_speak(sentence);
  std::vector<Id> ids;
  if (!reading.speakable) return ids;
  for (const std::string& symbol : reading.symbols) ids.push_back(table_.find(symbol).value());
  if (const std::optional<Id> end = end_id()) ids.push_back(*end);
  return ids;
}

}  // namespace sonant
