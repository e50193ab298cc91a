#include "text/unicode.h"

#include <fmt/core.h>
#include <unicode/normalizer2.h>
#include <unicode/translit.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <utility>

#include "io/text_file.h"
#include "text/reading.h"

namespace sonant {
namespace {

// Characters, and what stands for any of them.
using Replacement = std::pair<std::u32string_view, std::u32string_view>;

constexpr Replacement typography[] = {
    {U"‘’‚‛′ʼ", U"'"}, {U"“”„‟″«»‹›", U"\""}, {U"‐‑‒–−", U"-"}, {U"—―", U"--"}, {U"…", U"..."}};

bool append_plain_typography(char32_t character, std::u32string& text) {
  for (const auto& [characters, replacement] : typography) {
    if (!is_among(character, characters)) continue;
    text += replacement;
    return true;
  }
  return false;
}

bool has_category(char32_t character, std::uint32_t category_mask) {
  return (U_GET_GC_MASK(static_cast<UChar32>(character)) & category_mask) != 0;
}

void append_utf8(char32_t character, std::string& text) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, character);
  text.append(bytes.data(), size);
}

// Constructed on first use, because ICU compiles its rules at run time.
const icu::Transliterator& get_ascii_transliterator() {
  static const std::unique_ptr<const icu::Transliterator> transliterator = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::Transliterator> created(
        icu::Transliterator::createInstance("Latin-ASCII", UTRANS_FORWARD, status));
    if (U_FAILURE(status)) throw Error(fmt::format("ICU cannot load Latin-ASCII: {}", u_errorName(status)));
    return created;
  }();
  return *transliterator;
}

std::u32string normalize_character(char32_t character, const icu::Normalizer2* (*get_normalizer)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString normalized =
      get_normalizer(status)->normalize(icu::UnicodeString(static_cast<UChar32>(character)), status);
  std::u32string characters;
  for (std::int32_t index = 0; index < normalized.length(); index = normalized.moveIndex32(index, 1))
    characters += static_cast<char32_t>(normalized.char32At(index));
  return characters;
}

void append_folded(char32_t character, std::u32string& text) {
  icu::UnicodeString base;
  for (const char32_t part : normalize_character(character, icu::Normalizer2::getNFKDInstance))
    if (!has_category(part, U_GC_M_MASK)) base += static_cast<UChar32>(part);
  // Letters such as ß, æ and ø have no decomposition.
  if (base.char32At(0) >= 0x80 && u_getIntPropertyValue(base.char32At(0), UCHAR_SCRIPT) == USCRIPT_LATIN)
    get_ascii_transliterator().transliterate(base);
  const std::u16string_view folded(base.getBuffer(), base.length());
  if (!folded.empty() && std::ranges::all_of(folded, [](char16_t unit) { return unit < 0x80; })) {
    text.append_range(folded);
  } else {
    text += character;
  }
}

}  // namespace

std::u32string decode_text(std::string_view text) {
  const std::optional<std::string> composed = to_nfc(text);
  if (!composed) throw TextError("the text is not UTF-8", "", "save it as UTF-8, or use a terminal that writes UTF-8");
  const std::string& bytes = *composed;
  std::u32string characters(bytes.size(), 0);
  std::size_t count = 0;
  for (std::size_t offset = 0; offset < bytes.size(); ++count) {
    UChar32 character = 0;
    U8_NEXT_UNSAFE(bytes, offset, character);
    characters[count] = character;
  }
  characters.resize(count);
  return characters;
}

std::string to_utf8(char32_t character) {
  std::string bytes;
  append_utf8(character, bytes);
  return bytes;
}

std::string to_utf8(std::u32string_view text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (const char32_t character : text) append_utf8(character, bytes);
  return bytes;
}

Utf8Character get_first_character(std::string_view text) {
  if (text.empty()) return {};
  if (static_cast<unsigned char>(text[0]) < 0x80) return {static_cast<char32_t>(text[0]), 1};
  std::size_t size = 0;
  UChar32 character = 0;
  U8_NEXT_OR_FFFD(text, size, text.size(), character);
  return {static_cast<char32_t>(character), size};
}

std::u32string to_nfd(char32_t character) { return normalize_character(character, icu::Normalizer2::getNFDInstance); }
std::u32string to_nfkc(char32_t character) { return normalize_character(character, icu::Normalizer2::getNFKCInstance); }

std::string describe_character(char32_t character) {
  return fmt::format("\"{}\" (U+{:04X})", to_utf8(character), static_cast<unsigned>(character));
}

bool is_letter(char32_t character) { return has_category(character, U_GC_L_MASK | U_GC_M_MASK); }
bool is_space(char32_t character) { return has_category(character, U_GC_Z_MASK | U_GC_CC_MASK); }
bool is_punctuation(char32_t character) { return has_category(character, U_GC_P_MASK); }
bool is_numeral(char32_t character) { return has_category(character, U_GC_N_MASK); }

bool is_invisible(char32_t character) {
  // The two joiners are part of the spelling of Persian and of Indic scripts.
  return has_category(character, U_GC_CF_MASK) && !is_among(character, U"\u200C\u200D");
}

bool is_hanzi(char32_t character) {
  return character == U'〇' || u_hasBinaryProperty(static_cast<UChar32>(character), UCHAR_UNIFIED_IDEOGRAPH) != 0;
}

char32_t to_lower(char32_t character) { return u_tolower(static_cast<UChar32>(character)); }

std::u32string fold_accents(std::u32string_view text) {
  std::u32string folded;
  folded.reserve(text.size());
  for (const char32_t character : text) {
    if (character >= 0x80 && is_letter(character)) {
      append_folded(character, folded);
    } else {
      folded += character;
    }
  }
  return folded;
}

void append_plain_character(char32_t character, std::u32string& text) {
  if (is_space(character)) {
    text += ' ';
  } else if (!is_invisible(character) && !append_plain_typography(character, text)) {
    text += character;
  }
}

std::u32string plain_text(std::u32string_view text) {
  std::u32string plain;
  plain.reserve(text.size());
  for (const char32_t character : text) {
    if (character > ' ' && character < 0x7F) {
      plain += character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
    } else {
      append_plain_character(to_lower(character), plain);
    }
  }
  return plain;
}

}  // namespace sonant
