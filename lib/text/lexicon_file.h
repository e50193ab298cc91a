#pragma once

#include "io/files.h"
#include "text/lexicon.h"
#include "text/rules.h"

namespace sonant {

// Reads a pronunciation lexicon in the format of CMUdict, Kaldi or the Montreal Forced Aligner, or from tab-separated
// columns in any order. Each word gets the letter case of `rules`, and keeps its first pronunciation.
Lexicon read_lexicon(const fs::path& path, const TextRules& rules);

}  // namespace sonant
