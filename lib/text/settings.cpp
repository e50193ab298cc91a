#include "text/settings.h"

#include <fmt/core.h>

#include <algorithm>

namespace sonant {
namespace {

std::string conflict_in(const TextSettings& settings) {
  const bool is_mandarin = settings.language == Language::zh, has_lexicon = !settings.lexicon.empty();
  if (settings.symbols != SymbolSet::data && is_mandarin != (settings.symbols == SymbolSet::tensorflowtts_baker)) {
    return fmt::format("text.symbols is {}, which cannot write text.language={}; set text.symbols=data",
                       name_of(settings.symbols), settings.language.code);
  }
  if (is_mandarin && has_lexicon)
    return "text.lexicon is set, but text.language=zh learns its lexicon from the corpus; leave text.lexicon empty";
  if (settings.symbols == SymbolSet::torchaudio_characters && has_lexicon)
    return "text.lexicon is set, but text.symbols=torchaudio_characters has no phones; leave text.lexicon empty";
  return {};
}

}  // namespace

std::vector<std::pair<std::string, SymbolSet>> symbol_set_names() {
  return {{"data", SymbolSet::data},
          {"nvidia", SymbolSet::nvidia},
          {"torchaudio_characters", SymbolSet::torchaudio_characters},
          {"torchaudio_phonemes", SymbolSet::torchaudio_phonemes},
          {"tensorflowtts_ljspeech", SymbolSet::tensorflowtts_ljspeech},
          {"tensorflowtts_baker", SymbolSet::tensorflowtts_baker}};
}

std::string name_of(SymbolSet set) {
  const auto names = symbol_set_names();
  return std::ranges::find(names, set, &std::pair<std::string, SymbolSet>::second)->first;
}

void TextSettings::declare(Schema& schema) {
  declare_language(
      schema, language,
      "`en` spells out numbers, money, units and abbreviations; `zh` reads Mandarin as pinyin. Another "
      "ISO 639 code, such as `de`, applies that language's letter case and numbers; `none` applies no rules.");
  schema.add("text.lexicon", lexicon,
             "A lexicon in CMUdict's format, to read words as phonemes. Words that it lacks are spelled.");
  schema.add("text.symbols", symbols, symbol_set_names(),
             "`data` builds the symbol table from the corpus. The others are the fixed tables of imported models.");
  schema.add_rule({"text.symbols", "text.lexicon", "text.language"}, [this] { return conflict_in(*this); });
}

}  // namespace sonant
