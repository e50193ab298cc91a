#pragma once

#include <string_view>

#include "text/english_numbers.h"
#include "text/lexicon.h"
#include "text/reading.h"
#include "text/reading_report.h"
#include "text/rules.h"
#include "text/symbol_table.h"

namespace sonant {

struct AlphabeticRules {
  TextRules text;
  EnglishStyle style = EnglishStyle::plain;
  bool folds_accents = false;
  bool keeps_stress = true;  // the digit of AH0
  bool can_spell = true;     // a word that the lexicon lacks
  // If set, a letter that this table lacks is replaced by its components or base letters, where the table has those.
  const SymbolTable* table = nullptr;
};

// Converts normalised text to characters, with phones for what is in braces or in the lexicon. With a `report`, which
// requires `rules.table`, whatever cannot be written with that table is skipped and recorded. Without one, a digit or
// a word that cannot be spelled is a TextError.
Reading read_alphabetic(std::string_view text, const AlphabeticRules& rules, const Lexicon& lexicon,
                        ReadingReport* report = nullptr);

}  // namespace sonant
