#include "text/symbol_table.h"

#include <algorithm>

#include "io/text_file.h"
#include "text/pinyin.h"

namespace sonant {
namespace {

constexpr std::string_view marks = "-!'(),.:;? ", capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
                           small_letters = "abcdefghijklmnopqrstuvwxyz";
constexpr std::string_view arpabet =
    "AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH UH UW V W Y Z ZH";

void append_characters(std::string_view characters, std::vector<std::string>& symbols) {
  for (const char character : characters) symbols.emplace_back(1, character);
}

void append_phones(std::vector<std::string>& symbols) {
  for (const std::string_view phone : split_words(arpabet)) {
    const std::string symbol = phone_prefix + std::string(phone);
    symbols.push_back(symbol);
    if (phone.find_first_of("AEIOU") != 0) continue;
    for (const char stress : {'0', '1', '2'}) symbols.push_back(symbol + stress);
  }
}

}  // namespace

Id SymbolTable::add(const std::string& symbol) {
  if (const std::optional<Id> known = find(symbol)) return *known;
  const auto id = static_cast<Id>(symbols_.size());
  symbols_.push_back(symbol);
  ids_.emplace(symbol, id);
  return id;
}

std::optional<Id> SymbolTable::find(const std::string& symbol) const {
  const auto place = ids_.find(symbol);
  return place == ids_.end() ? std::nullopt : std::optional(place->second);
}

bool is_arpabet_phone(std::string_view phone) {
  static const std::vector<std::string_view> phones = split_words(arpabet);
  return std::ranges::contains(phones, phone.substr(0, phone.find_last_not_of("012") + 1));
}

std::vector<std::string> symbols_of(SymbolSet set) {
  std::vector<std::string> symbols{padding_symbol};
  switch (set) {
    case SymbolSet::data:
      symbols.emplace_back(end_symbol);
      break;
    case SymbolSet::nvidia:
    case SymbolSet::tensorflowtts_ljspeech:
      for (const std::string_view characters : {marks, capitals, small_letters}) append_characters(characters, symbols);
      append_phones(symbols);
      if (set == SymbolSet::tensorflowtts_ljspeech) symbols.emplace_back(end_symbol);
      break;
    case SymbolSet::torchaudio_characters:
      for (const std::string_view characters : {marks, small_letters}) append_characters(characters, symbols);
      break;
    case SymbolSet::torchaudio_phonemes:
      append_characters(marks, symbols);
      append_phones(symbols);
      break;
    case SymbolSet::tensorflowtts_baker:
      for (const std::string& symbol : mandarin_symbols()) symbols.push_back(symbol);
      symbols.emplace_back(end_symbol);
      break;
  }
  return symbols;
}

}  // namespace sonant
