#pragma once

#include <string>
#include <string_view>

// Users' text as a cell of a table that a terminal may show or a spreadsheet may open. Control characters are escaped,
// and an apostrophe precedes text that a spreadsheet would evaluate as a formula.
namespace sonant {

// Unquoted. Digits stay as they are, since other programs match the ids in such tables.
std::string format_tsv_text(std::string_view text);

// Quoted unless it is empty. Text that a spreadsheet would convert to a number or a date gets the apostrophe too.
std::string format_csv_text(std::string_view text);

}  // namespace sonant
