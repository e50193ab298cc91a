#include <fmt/core.h>

#include <algorithm>

#include "io/text_file.h"
#include "text/frontend.h"

namespace sonant {
namespace {

constexpr const char *symbols_key = "symbols", *language_key = "text_language", *rules_key = "text_rules",
                     *pronunciations_key = "pronunciations", *pinyin_key = "pinyin";

[[noreturn]] void refuse(std::string_view key, std::string_view fault) {
  throw DataError(
      fmt::format("the table \"{}\" {}; the file that holds it is damaged, so make or copy it again", key, fault));
}

const std::vector<std::string>& list_at(const Tables& tables, const char* key) {
  const auto table = tables.find(key);
  if (table == tables.end() || table->second.empty()) refuse(key, "is missing");
  return table->second;
}

const std::string& string_at(const Tables& tables, const char* key) {
  const std::vector<std::string>& list = list_at(tables, key);
  if (list.size() > 1) refuse(key, "has more than one entry");
  return list[0];
}

template <class Enum>
Enum choice_at(const Tables& tables, const char* key, const std::vector<std::pair<std::string, Enum>>& names) {
  const auto choice = std::ranges::find(names, string_at(tables, key), &std::pair<std::string, Enum>::first);
  if (choice == names.end()) refuse(key, "has a value that this version does not know");
  return choice->second;
}

Lexicon lexicon_at(const Tables& tables, const char* key) {
  if (!tables.contains(key)) return {};
  std::optional<Lexicon> lexicon = Lexicon::from_text(string_at(tables, key));
  if (!lexicon) refuse(key, "is not a sorted list of words and their sounds");
  return std::move(*lexicon);
}

}  // namespace

Tables TextFrontend::tables() const {
  Tables tables{{symbols_key, symbols()}, {language_key, {language_.code}}, {rules_key, {name_of(rules_)}}};
  text_rules_.store(tables);
  if (!pronunciations_.empty()) tables[pronunciations_key].push_back(pronunciations_.text());
  if (!pinyin_.empty()) tables[pinyin_key].push_back(pinyin_.text());
  return tables;
}

TextFrontend TextFrontend::restore(const Tables& tables) {
  TextFrontend frontend;
  frontend.language_ = {string_at(tables, language_key)};
  if (!frontend.language_.is_valid()) refuse(language_key, "has a value that this version does not know");
  frontend.text_rules_ = TextRules::restore(tables, frontend.language_);
  frontend.rules_ = choice_at(tables, rules_key, symbol_set_names());
  for (const std::string& symbol : list_at(tables, symbols_key)) {
    const Index id = std::ssize(frontend.symbols());
    if (symbol.empty() || symbol.size() > longest_symbol_bytes || symbol.find('\0') != symbol.npos || !to_nfc(symbol))
      refuse(symbols_key, fmt::format("has no text for id {}", id));
    if (frontend.table_.add(symbol) != id) refuse(symbols_key, fmt::format("repeats a symbol at id {}", id));
  }
  frontend.pronunciations_ = lexicon_at(tables, pronunciations_key);
  frontend.pinyin_ = lexicon_at(tables, pinyin_key);
  return frontend;
}

}  // namespace sonant
