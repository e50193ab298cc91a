#include "io/csv_columns.h"

#include <algorithm>

#include "io/spreadsheet.h"

namespace sonant {
namespace {

// The length of the first cell of `row`. A quote that is not closed on its line is text.
std::size_t get_cell_length(std::string_view row, char delimiter) {
  std::size_t quote_index = row.starts_with('"') ? row.find('"', 1) : row.npos;
  while (quote_index != row.npos && row.substr(quote_index).starts_with("\"\""))
    quote_index = row.find('"', quote_index + 2);
  return std::min(row.find(delimiter, quote_index == row.npos ? 0 : quote_index), row.size());
}

}  // namespace

std::optional<char> detect_csv_delimiter(const std::vector<TextLine>& lines) {
  for (const char delimiter : {';', ','}) {
    // A comma may begin a word, and a number may contain one.
    const auto ends_first_cell = [&](std::string_view text) {
      const std::string_view first = text.substr(0, text.find_first_of(" \t"));
      const std::size_t index = first.find(delimiter);
      return index > 0 && index != first.npos && first.find_first_not_of("0123456789,.") != first.npos;
    };
    if (!lines.empty() && 2 * std::ranges::count_if(lines, ends_first_cell, &TextLine::text) >= std::ssize(lines))
      return delimiter;
  }
  return std::nullopt;
}

void convert_csv_to_tabs(std::vector<TextLine>& lines, char delimiter) {
  for (TextLine& line : lines) {
    if (line.text.starts_with("# ")) continue;  // A comment may contain the delimiter.
    std::string text;
    for (std::string_view row = line.text; !row.empty();) {
      const std::string_view cell = row.substr(0, get_cell_length(row, delimiter));
      text.append(unquoted(cell).value_or(std::string(cell))).push_back('\t');
      row.remove_prefix(std::min(cell.size() + 1, row.size()));
    }
    line.text = text.erase(text.find_last_not_of(" \t") + 1);
  }
  std::erase_if(lines, [](const TextLine& line) { return line.text.empty(); });
}

std::vector<TextLine> read_column_rows(const fs::path& path) {
  std::vector<TextLine> lines = read_lines(path);
  remove_code_fence(lines);
  if (const std::optional<char> delimiter = detect_csv_delimiter(lines)) {
    convert_csv_to_tabs(lines, *delimiter);
    return lines;
  }
  if (has_quoted_cells(lines)) remove_quotes(lines);
  check_spaced_columns(lines, path);
  return lines;
}

}  // namespace sonant
