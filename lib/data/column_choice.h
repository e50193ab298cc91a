#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string_view>

#include "data/delimited_rows.h"

namespace sonant {

// Columns are counted from 1, and 0 is none.
struct ColumnChoice {
  Index audio = 1, text = 0, speaker = 0;
  Index raw_text = 0;  // read where `text` is empty, if the two are versions of one text
  Index count = 0;     // that most rows have
};

// The parts of a table, in file order.
struct TableSections {
  std::span<const Row> titles;  // rows above the header or the data
  const Row* header = nullptr;
  std::span<const Row> data;
};

// Tells whether a field is the name of an existing recording.
using RecordingTest = std::function<bool(std::string_view field)>;

TableSections find_sections(std::span<const Row> rows, const RecordingTest& is_recording);

// Chooses by the settings, else by the header, else by the columns' content. `sections.data` must not be empty. Returns
// nothing, after a fatal diagnostic, if the choice is ambiguous.
std::optional<ColumnChoice> choose_columns(const SplitSource& source, const TableSections& sections, char delimiter,
                                           const RecordingTest& is_recording);

}  // namespace sonant
