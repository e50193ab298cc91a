#include "text/rules.h"

#include <fmt/core.h>
#include <unicode/locid.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>

#include "core/error.h"
#include "text/unicode.h"

namespace sonant {
namespace {

// Its entries are the version, the language and the letter case.
constexpr const char* table_name = "text_normalization";
constexpr std::array<std::string_view, 3> letter_case_names{"lower", "turkic_lower", "preserved"};

// Unlike to_lower(), this considers the language and the position in the word, as Greek's final sigma requires.
std::u32string to_lower_in_context(std::u32string text, const char* language_code) {
  std::ranges::replace(text, U'İ', U'i');  // Outside Turkic languages, ICU would add a combining dot.
  std::string lower;
  icu::UnicodeString::fromUTF8(to_utf8(text)).toLower(icu::Locale(language_code)).toUTF8String(lower);
  return decode_text(lower);
}

}  // namespace

TextRules TextRules::make_default(const Language& language) {
  const bool is_turkic = language.code == "tr" || language.code == "az";
  return {language, is_turkic ? LetterCase::turkic_lower : LetterCase::lower};
}

TextRules TextRules::restore(const Tables& tables, const Language& language) {
  const auto table = tables.find(table_name);
  if (table == tables.end()) return {.language = language, .version = 1};
  const std::vector<std::string>& entries = table->second;
  const auto name = entries.size() == 3 ? std::ranges::find(letter_case_names, entries[2]) : letter_case_names.end();
  if (name == letter_case_names.end() || entries[0] != std::to_string(current_version) ||
      !Language{entries[1]}.is_valid()) {
    throw DataError(fmt::format(
        "the table \"{}\" has a value that this version does not know; upgrade Sonant, or copy the model's file again",
        table_name));
  }
  return {{entries[1]}, static_cast<LetterCase>(name - letter_case_names.begin())};
}

void TextRules::store(Tables& tables) const {
  if (version == 1) return;
  tables[table_name] = {std::to_string(version), language.code,
                        std::string(letter_case_names[static_cast<std::size_t>(letter_case)])};
}

std::u32string TextRules::fold_case_and_typography(std::u32string_view text) const {
  if (version == 1 || is_english()) return plain_text(text);
  std::u32string plain;
  for (const char32_t character : text) append_plain_character(character, plain);
  if (letter_case == LetterCase::preserved) return plain;
  return to_lower_in_context(std::move(plain), letter_case == LetterCase::turkic_lower ? "tr" : "");
}

}  // namespace sonant
