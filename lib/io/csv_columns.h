#pragma once

#include <optional>
#include <vector>

#include "io/text_file.h"

// Column files that a spreadsheet has saved with commas or semicolons instead of tabs.
namespace sonant {

// ',' or ';' if that delimiter ends the first field in at least half of the lines.
std::optional<char> detect_csv_delimiter(const std::vector<TextLine>& lines);

// Replaces each `delimiter` between cells by a tab, unquotes the cells, and removes the rows that are empty.
void convert_csv_to_tabs(std::vector<TextLine>& lines, char delimiter);

// As read_spaced_rows, but CSV is converted to tab-separated rows, and a header row is not removed.
std::vector<TextLine> read_column_rows(const fs::path& path);

}  // namespace sonant
