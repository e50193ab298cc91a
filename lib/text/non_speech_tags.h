#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sonant {

struct UntaggedText {
  std::string text;
  std::vector<std::string> tags;
};

// Removes annotations that describe a sound, such as [laughs], (applause) and <unk>. Other text in brackets is kept,
// because editors also use brackets for words that are spoken.
UntaggedText remove_non_speech_tags(std::string_view text);

// The single words in square brackets, such as [sic] and [FIL], except capitalised names.
std::vector<std::string> find_bracketed_words(std::string_view text);

}  // namespace sonant
