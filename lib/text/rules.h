#pragma once

#include <string>
#include <string_view>

#include "core/tables.h"
#include "core/types.h"
#include "text/language.h"

namespace sonant {

enum class LetterCase {
  lower,
  turkic_lower,  // I becomes ı, and İ becomes i.
  preserved      // Capitals are separate letters, as in Buckwalter transliteration.
};

// How a model's text is normalised. A model stores its rules, so that its transcripts always give the same tokens.
struct TextRules {
  static constexpr Index current_version = 2;

  Language language = Language::en;  // `none` if text.language is `en` but the corpus is in another language.
  LetterCase letter_case = LetterCase::lower;
  Index version = current_version;  // 1 for the models of Sonant 0.1.0.

  // The current rules for a text that is known to be in `language`.
  static TextRules make_default(const Language& language);

  // `language` is the model's text.language. A corrupt table is a DataError.
  static TextRules restore(const Tables& tables, const Language& language);
  void store(Tables& tables) const;

  bool is_english() const { return language == Language::en; }

  // Applies `letter_case`, and makes quotes, dashes and spaces plain.
  std::u32string fold_case_and_typography(std::u32string_view text) const;
};

}  // namespace sonant
