#pragma once

#include <string>
#include <string_view>

#include "text/english/normalizer.h"
#include "text/rules.h"

namespace sonant {

// Replaces by words what the language's rules can read: numbers, and in English also abbreviations and symbols.
std::string expand_to_words(std::string_view text, const TextRules& rules, const english::NormalizerOptions& options);

// The same for a row of a corpus. Mark-up is removed only from English, since transliterations of other languages use
// the same characters as letters. Version 1 of the rules leaves the text unchanged, for read_alphabetic() to expand.
std::string normalize_transcript(std::string_view text, const TextRules& rules,
                                 const english::NormalizerOptions& options);

}  // namespace sonant
