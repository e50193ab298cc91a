#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text_file.h"

// What a trip through a spreadsheet does to a file of rows.
namespace sonant {

// What is inside a spreadsheet's quotes, where a quote is written twice; nothing if `cell` does not have that form.
std::optional<std::string> unquoted(std::string_view cell);

// A column's name in lower case, without spaces, underscores and dashes.
std::string letters_of(std::string_view name);

// "commas" or "semicolons", if a spreadsheet split the texts at these and saved the shorter rows with empty cells.
std::optional<std::string> padding_of(const std::vector<TextLine>& lines);

// Removes the first and last lines if they are the ``` of a Markdown code block.
void remove_code_fence(std::vector<TextLine>& lines);

// Whether `line` has two or more fields between spaces or tabs, and each is a distinct, known column name.
bool is_header(std::string_view line);

// Whether a spreadsheet has quoted the tab-separated cells: every cell that contains a quote has the quoted form, and
// some cell needs its quotes or all cells have them.
bool has_quoted_cells(const std::vector<TextLine>& lines);

// Unquotes each tab-separated cell, and removes the lines that become empty.
void remove_quotes(std::vector<TextLine>& lines);

// Throws a TextFileError that names `file` if commas or semicolons separate the columns or pad the rows.
void check_spaced_columns(const std::vector<TextLine>& lines, const std::string& file);

// The lines of a file that has spaces or tabs between its columns, without a header row and without quotes that a
// spreadsheet plainly added. If it has commas or semicolons between them instead, that is a TextFileError.
std::vector<TextLine> read_spaced_rows(const fs::path& path);

}  // namespace sonant
