#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "core/tables.h"
#include "data/findings.h"
#include "data/transcribed_corpus.h"
#include "text/rules.h"
#include "text/symbol_table.h"

namespace sonant::transducer {

// What can be heard of a transcript.
struct SpokenText {
  std::u32string characters;  // in lower case, and without punctuation but for apostrophes within words
  std::string tags;           // the words such as [noise] and <unk> that were taken out
};

// A fault, or a text with nothing to hear, is a TextError.
SpokenText spoken_text(std::string_view text, const TextRules& rules);

// With a space between the two, unless it would part Chinese characters.
void append_words(std::u32string& text, std::u32string_view more);

// The blank, and the characters that a model can write.
class Alphabet {
 public:
  Alphabet();
  // Damaged tables are a DataError.
  Alphabet(const Tables& tables, bool may_grow);
  Tables tables() const;

  // Selects the text rules for the corpus, unless the alphabet is that of a trained model. Call it before
  // read_transcript().
  void select_rules(const TranscribedCorpus& corpus, const Language& language, Findings& findings);
  SpokenText read_transcript(std::string_view text) const { return spoken_text(text, rules_); }

  // If it may grow, appends those that are new.
  void learn(const std::set<char32_t>& characters);

  Index size() const { return std::ssize(table_.symbols()); }
  bool has(char32_t character) const;

  // Passes over the characters that it lacks.
  std::vector<Id> encode(std::u32string_view characters) const;
  // With no space at either end, and never two in a row.
  std::u32string decode(std::span<const Id> ids) const;

 private:
  SymbolTable table_;
  TextRules rules_;
  bool may_grow_ = true;
};

}  // namespace sonant::transducer
