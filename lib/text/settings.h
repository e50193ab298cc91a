#pragma once

#include <string>
#include <utility>
#include <vector>

#include "io/schema.h"
#include "text/language.h"

namespace sonant {

// Where a symbol table comes from: the corpus, or the toolkit that trained an imported model.
enum class SymbolSet {
  data,
  nvidia,
  torchaudio_characters,
  torchaudio_phonemes,
  tensorflowtts_ljspeech,
  tensorflowtts_baker
};

struct TextSettings {
  Language language = Language::en;
  fs::path lexicon;
  SymbolSet symbols = SymbolSet::data;

  // A restored frontend keeps its own values, until it is adapted for fine-tuning.
  void declare(Schema& schema);
};

// The names of symbol sets in settings and model files.
std::vector<std::pair<std::string, SymbolSet>> symbol_set_names();
std::string name_of(SymbolSet set);

}  // namespace sonant
