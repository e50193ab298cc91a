#include "io/table_cells.h"

#include "core/quoting.h"

namespace sonant {
namespace {

// Some spreadsheets ignore leading spaces.
bool starts_with_any_of(std::string_view text, std::string_view characters) {
  const std::size_t first = text.find_first_not_of(' ');
  return first != std::string_view::npos && characters.contains(text[first]);
}

bool is_formula(std::string_view text) { return starts_with_any_of(text, "=+-@"); }

}  // namespace

std::string format_tsv_text(std::string_view text) {
  // A leading quotation mark would begin a quoted cell, which can hide a formula or swallow the following rows.
  return (is_formula(text) || starts_with_any_of(text, "\"") ? "'" : "") + escape_control_characters(text);
}

std::string format_csv_text(std::string_view text) {
  if (text.empty()) return "";
  const bool is_numeric = text.find_first_not_of("0123456789.-/:eE ") == std::string_view::npos;
  std::string cell = is_formula(text) || is_numeric ? "\"'" : "\"";
  for (const char character : escape_control_characters(text)) cell.append(character == '"' ? 2 : 1, character);
  return cell + '"';
}

}  // namespace sonant
