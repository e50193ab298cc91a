#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/text_file.h"

namespace sonant {

struct LexiconRow {
  Index line = 0;
  std::string_view word;
  std::vector<std::string_view> phones;
};

// Finds the word and the phones in each of `lines`, which are not blank, and drops probabilities and other columns.
// A layout that is ambiguous is a TextFileError that names `file`. The rows refer to the text of `lines`.
std::vector<LexiconRow> split_lexicon_rows(const std::vector<TextLine>& lines, const std::string& file);

}  // namespace sonant
