#include "text/normalization.h"

#include "text/locale_numbers.h"
#include "text/markup.h"
#include "text/unicode.h"

namespace sonant {

std::string expand_to_words(std::string_view text, const TextRules& rules, const english::NormalizerOptions& options) {
  const std::u32string characters = decode_text(text);
  if (rules.is_english()) return english::normalize(characters, options);
  // The Mandarin reader spells numbers itself, with their tone changes.
  return rules.language == Language::zh ? std::string(text) : spell_numbers(to_utf8(characters), rules.language);
}

std::string normalize_transcript(std::string_view text, const TextRules& rules,
                                 const english::NormalizerOptions& options) {
  if (rules.version == 1) return std::string(text);
  return rules.is_english() ? expand_to_words(remove_markup(text), rules, options)
                            : expand_to_words(text, rules, options);
}

}  // namespace sonant
