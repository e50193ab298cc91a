#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/split_source.h"

namespace sonant {

struct Row {
  Index line = 0;
  std::vector<std::string> fields;  // at least one

  // Counted from 1; empty if the row has no such column.
  std::string_view column(Index number) const {
    return number >= 1 && number <= std::ssize(fields) ? std::string_view(fields[number - 1]) : "";
  }

  // The number of the last non-empty column.
  Index get_filled_width() const;
};

struct Table {
  char delimiter = '|';
  std::vector<Row> rows;  // without empty rows
};

// Whether `delimiter` is a comma or a semicolon, which also occur in ordinary text.
constexpr bool is_punctuation_delimiter(char delimiter) { return delimiter == ',' || delimiter == ';'; }

// The most common number of fields among `rows`, which must not be empty. The larger number wins a tie.
Index compute_common_width(std::span<const Row> rows);

// Reads a split's file, whose columns are separated by |, tabs, semicolons or commas. Quotes are text unless the file
// follows CSV's quoting rules. Returns nothing, after a fatal diagnostic, if the file has no columns.
std::optional<Table> read_table(const SplitSource& source);

}  // namespace sonant
