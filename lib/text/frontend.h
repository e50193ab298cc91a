#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/tables.h"
#include "core/types.h"
#include "text/alphabetic.h"
#include "text/lexicon.h"
#include "text/reading.h"
#include "text/reading_report.h"
#include "text/rules.h"
#include "text/settings.h"
#include "text/symbol_table.h"

namespace sonant {

// How often a corpus reads each word with each pinyin.
using PinyinCounts = std::map<std::pair<std::string, std::string>, Index>;

// Turns text into symbols, and symbols into ids. Id 0 is padding. The const methods are thread-safe, and a fault of
// the text is a TextError.
class TextFrontend {
 public:
  // For a new model. Reads the lexicon's file.
  explicit TextFrontend(const TextSettings& settings);

  // For ids that were made elsewhere with `symbols`, such as a dump's. A known toolkit's table brings its language and
  // rules; any other is read as `settings` say. The table is closed.
  static TextFrontend with_symbols(const TextSettings& settings, const std::vector<std::string>& symbols);

  // From what tables() gave, with no file; other keys are ignored. Damaged tables are a DataError. The table is closed.
  static TextFrontend restore(const Tables& tables);
  Tables tables() const;

  // For fine-tuning: takes the language and lexicon of `settings`, and opens the table if text.symbols is `data`. Old
  // ids and the end symbol stay. So does the lexicon, if the language is the same and no other is given.
  void adapt(const TextSettings& settings);

  // Replaces the default rules of the language by those that were selected for the corpus.
  void set_text_rules(const TextRules& rules);

  // A row of a corpus, read with the version of the rules that the model was trained with.
  // Mandarin characters need `pinyin`, the line of their syllables.
  Reading read_transcript(std::string_view text, std::string_view pinyin = {}) const;

  // Prepares a text of any length for synthesis, with the current version of the rules: removes mark-up, non-speech
  // tags and unpaired braces, and spells out numbers and abbreviations.
  std::string normalize(std::string_view text, ReadingReport& report) const;

  // A sentence of normalize()'s result. Mandarin characters are looked up in what learn_pinyin() kept. With a `report`,
  // every symbol is in the table: accents are folded, punctuation is substituted, and the rest is skipped and recorded.
  Reading read(std::string_view sentence, ReadingReport* report = nullptr) const;

  // The ids of read(sentence, report), with the end symbol if the table has one; empty if nothing is left to speak.
  // Without a `report`, that case and anything that would be skipped are a TextError.
  std::vector<Id> encode(std::string_view sentence, ReadingReport* report = nullptr) const;

  // An open table takes a corpus's symbols: those that are new are appended, sorted. A closed one stays as it is.
  void add_symbols(std::vector<std::string> symbols);
  bool is_open() const { return is_open_; }

  // Keeps each word's commonest reading, in place of any that it had.
  void learn_pinyin(const PinyinCounts& counts);

  // Whether this is a quote or bracket that the table lacks. They have no sound, so they are no fault.
  bool is_passed_over(const std::string& symbol) const;

  const SymbolTable& table() const { return table_; }
  const std::vector<std::string>& symbols() const { return table_.symbols(); }
  std::optional<Id> end_id() const { return table_.find(end_symbol); }
  const Language& language() const { return language_; }
  // The file that adapt() read. Empty if there is none, or if the lexicon was restored from a model.
  const fs::path& get_lexicon_path() const { return lexicon_path_; }

 private:
  TextFrontend() = default;
  void add_symbols_of_rules();
  AlphabeticRules make_alphabetic_rules() const;

  Language language_ = Language::en;
  SymbolSet rules_ = SymbolSet::data;  // whose cleaning the model was trained with
  TextRules text_rules_;
  fs::path lexicon_path_;
  bool is_open_ = false;
  SymbolTable table_;
  Lexicon pronunciations_, pinyin_;
};

}  // namespace sonant
