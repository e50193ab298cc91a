#pragma once

#include <span>
#include <string_view>

#include "data/delimited_rows.h"

// Tests of what the columns of a transcript table contain. Columns are counted from 1, and empty fields are ignored.
namespace sonant {

// Whether the columns are one text as written and as spoken: most pairs begin or end with the same word.
bool are_versions_of_one_text(std::span<const Row> rows, Index first_column, Index second_column);

// Whether `column` is more likely than `other_column` to contain speakers' names.
bool has_speaker_names(std::span<const Row> rows, Index column, Index other_column);

// Whether some value of `column` has more than three words, or ends as a sentence does.
bool has_sentences(std::span<const Row> rows, Index column);

bool is_empty_column(std::span<const Row> rows, Index column);

// Whether `column` has a value, and only values such as 12 or 3.25.
bool has_only_numbers(std::span<const Row> rows, Index column);

// Whether `column` is empty in at least half of the rows.
bool is_sparse(std::span<const Row> rows, Index column);

// Whether most values of `column`, which is not the text, are remarks such as "ok" or "door slams at the end".
bool has_remarks(std::span<const Row> rows, Index column);

// Whether the lengths of the columns' values show that one is not a transcription of the other. False if there are too
// few rows to tell.
bool have_unrelated_lengths(std::span<const Row> rows, Index first_column, Index second_column);

// Whether `value` is what a spreadsheet saves for a failed formula, such as #NAME? for a text that begins with a dash.
bool is_spreadsheet_error(std::string_view value);

// Whether `column` contains fractions, times or dates, such as 3.25, 0:03, 1800 ms or 2021-06-30.
bool has_measurements(std::span<const Row> rows, Index column);

// Whether `column` describes each utterance and does not group them: it has a new value in nearly every row, like a row
// number, or its integers grow with the length of the text, like a frame count. False if there are too few rows to
// tell.
bool has_utterance_properties(std::span<const Row> rows, Index column, Index text_column);

}  // namespace sonant
