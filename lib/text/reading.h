#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/types.h"

namespace sonant {

// Precedes an "a" of normalised English that is the name of the letter, and not the article. It is a noncharacter,
// which Unicode reserves for internal use.
constexpr char32_t letter_name_marker = 0xFDD0;

// What a text is read as.
struct Reading {
  // Characters, phones such as "@AH0", or pinyin initials, finals and marks. The end symbol is not among them.
  std::vector<std::string> symbols;
  std::string text;        // The words as they are spoken.
  bool speakable = false;  // whether there is a letter, phone or syllable
  Index word_count = 0, lexicon_word_count = 0;
  std::vector<std::string> non_speech_tags;  // Those that were removed from a transcript.
  // From a pinyin line: each prosodic word and each character, with its syllables.
  std::vector<std::pair<std::string, std::string>> pinyin_words;
};

// A text that cannot be read. what() has the problem, what was found and the fix.
struct TextError : DataError {
  TextError(std::string problem, std::string found, std::string fix);
  std::string problem;  // the same words for every fault of its kind
  std::string found;
  std::string fix;
  bool is_usual = false;  // published corpora have such rows: leave it out with a warning
};

// Quotes and brackets have no sound, so a model that lacks them omits them.
bool is_silent_mark(char32_t character);

TextError nothing_to_speak(std::string_view text);
TextError symbol_outside_table(std::string_view symbol);

}  // namespace sonant
