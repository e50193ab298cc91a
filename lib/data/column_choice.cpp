#include "data/column_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <vector>

#include "core/wording.h"
#include "data/column_content.h"
#include "io/spreadsheet.h"

namespace sonant {
namespace {

// In order of preference, as their letters alone.
constexpr std::string_view audio_names =
                               "audiofile audiofilepath audiopath wavfilename filename filepath file path audio wav id "
                               "wavpath wavfile uttid utteranceid",
                           text_names =
                               "normalizedtext normalisedtext normalizedtranscription normalized normalised text "
                               "transcription transcript sentence",
                           speaker_names = "speaker speakername speakerid clientid";

// The header and the audio column are searched for in this many rows.
constexpr Index probed_row_count = 20;

Index find_named_column(const Row& header, std::string_view names) {
  for (const std::string_view name : split_words(names)) {
    const auto field = std::ranges::find(header.fields, name, letters_of);
    if (field != header.fields.end()) return field - header.fields.begin() + 1;
  }
  return 0;
}

// How many of the audio, text and speaker columns `row` names; 0 if it cannot be a header.
Index count_column_names(const Row& row) {
  const Index audio = find_named_column(row, audio_names), text = find_named_column(row, text_names);
  if (row.get_filled_width() < 2 || (text == 0 && audio != 1)) return 0;
  return Index{audio > 0} + Index{text > 0} + Index{find_named_column(row, speaker_names) > 0};
}

// Returns `default_column` unless it names no recording, and another column names a different one in most rows.
Index find_audio_column(std::span<const Row> rows, Index default_column, Index width,
                        const RecordingTest& is_recording) {
  const auto probed = rows | std::views::take(probed_row_count);
  if (std::ranges::any_of(probed, [&](const Row& row) { return is_recording(row.column(default_column)); }))
    return default_column;
  for (Index column = 1; column <= width; ++column) {
    std::set<std::string_view> recordings;
    for (const Row& row : probed)
      if (is_recording(row.column(column))) recordings.insert(row.column(column));
    if (2 * recordings.size() > probed.size()) return column;
  }
  return default_column;
}

// The first two columns that may contain the text or the speaker, starting next to the audio column if that is last.
std::vector<Index> find_candidate_columns(std::span<const Row> rows, const ColumnChoice& choice) {
  std::vector<Index> columns, measurements;
  for (Index index = 0; index < choice.count && columns.size() < 2; ++index) {
    const Index column = choice.audio == choice.count ? choice.count - index : index + 1;
    if (column == choice.audio || column == choice.speaker) continue;
    if (!is_empty_column(rows, column)) (has_measurements(rows, column) ? measurements : columns).push_back(column);
  }
  if (!columns.empty()) return columns;
  return {measurements.empty() ? (choice.audio == 2 || choice.speaker == 2 ? 3 : 2) : measurements[0]};
}

// Leaves choice.text 0 if the text cannot be told from the speaker.
void choose_by_content(const SplitSource& source, std::span<const Row> rows, Index first, Index second,
                       ColumnChoice& choice) {
  if (are_versions_of_one_text(rows, first, second)) {
    choice.text = second;
    choice.raw_text = first;
    return;
  }
  for (const auto& [speaker, text] : {std::pair(first, second), std::pair(second, first)}) {
    if (!has_speaker_names(rows, speaker, text)) continue;
    choice.text = text;
    if (choice.speaker > 0) return;
    // A small validation split may have a new speaker in each row, so the first list decides for the corpus.
    std::optional<bool> own_decision;
    std::optional<bool>& has_speakers =
        source.has_speaker_column != nullptr ? *source.has_speaker_column : own_decision;
    if (!has_speakers) has_speakers = !has_utterance_properties(rows, speaker, text) && !has_remarks(rows, speaker);
    if (*has_speakers) choice.speaker = speaker;
    return;
  }
  if (!has_sentences(rows, first) || !has_sentences(rows, second)) return;
  // LJSpeech's last column is a version of the text, which may be in another script. Remarks are not.
  if (source.settings.format != CorpusFormat::ljspeech || is_sparse(rows, second))
    choice.text = first;
  else if (!have_unrelated_lengths(rows, first, second))
    choice.text = second;
}

// Without a header, commas or semicolons in an unquoted text show only as extra or irregular columns.
bool may_have_split_texts(std::span<const Row> rows) {
  std::set<Index> widths;
  for (const Row& row : rows)
    if (row.get_filled_width() > 1) widths.insert(row.get_filled_width());
  if (widths.empty()) return false;
  return *widths.rbegin() > 3 || (widths.size() > 1 && !are_versions_of_one_text(rows, 2, 3));
}

}  // namespace

TableSections find_sections(std::span<const Row> rows, const RecordingTest& is_recording) {
  Index header_index = -1, best_name_count = 0;
  for (const auto [index, row] : rows | std::views::take(probed_row_count) | std::views::enumerate) {
    if (is_recording(row.fields[0])) break;
    // Below the first row, one column name may be a transcript.
    const Index name_count = count_column_names(row);
    if (name_count <= best_name_count || (index > 0 && name_count < 2)) continue;
    header_index = index;
    best_name_count = name_count;
  }
  if (header_index >= 0) return {rows.first(header_index), &rows[header_index], rows.subspan(header_index + 1)};
  const auto data = std::ranges::find_if(
      rows, [&](const Row& row) { return row.get_filled_width() > 1 || is_recording(row.fields[0]); });
  return {{rows.begin(), data}, nullptr, {data, rows.end()}};
}

std::optional<ColumnChoice> choose_columns(const SplitSource& source, const TableSections& sections, char delimiter,
                                           const RecordingTest& is_recording) {
  const CorpusSettings& settings = source.settings;
  const auto& [titles, header, rows] = sections;
  const auto reject = [&](Finding diagnostic) {
    diagnostic.file = source.name_of(source.path);
    diagnostic.line = rows[0].line;
    source.findings.fatal(std::move(diagnostic));
    return std::nullopt;
  };
  if (header == nullptr && is_punctuation_delimiter(delimiter) && may_have_split_texts(rows)) {
    return reject(
        {.problem = "the delimiter may also be part of the texts",
         .found = fmt::format("{} between the columns, and no header", delimiter == ',' ? "commas" : "semicolons"),
         .fix = "save the file with | or tabs between its columns, or quote its texts and add a header row"});
  }

  ColumnChoice choice{
      .text = settings.text_column,
      .speaker = settings.speaker_column,
      .count = header != nullptr ? std::ssize(header->fields) : std::max<Index>(2, compute_common_width(rows))};
  if (header != nullptr) {
    choice.audio = std::max<Index>(1, find_named_column(*header, audio_names));
    if (choice.text == 0) choice.text = find_named_column(*header, text_names);
    if (choice.speaker == 0) choice.speaker = find_named_column(*header, speaker_names);
    // The raw text is in the column next to the normalised text, on the side of the audio column.
    const Index raw_text = choice.text + (choice.audio > choice.text ? 1 : -1);
    if (settings.text_column == 0 && choice.text > 0 && raw_text != choice.audio && raw_text != choice.speaker &&
        are_versions_of_one_text(rows, raw_text, choice.text))
      choice.raw_text = raw_text;
  }
  choice.audio = find_audio_column(rows, choice.audio, choice.count, is_recording);
  if (choice.text == 0) {
    const std::vector<Index> candidates = find_candidate_columns(rows, choice);
    // If the transcripts are blank, the next column may have speaker numbers.
    const bool follows_empty_column = candidates == std::vector<Index>{3} && is_empty_column(rows, 2);
    if ((header != nullptr && has_measurements(rows, candidates[0])) ||
        (follows_empty_column && has_only_numbers(rows, candidates[0]))) {
      return reject({.problem = "no column contains text",
                     .found = fmt::format("numbers in column {}", candidates[0]),
                     .fix = "add a column named `text`, or set data.text_column"});
    }
    if (candidates.size() == 1 || (choice.audio == 1 && (choice.speaker == 2 || choice.speaker == 3)))
      choice.text = candidates[0];
    else
      choose_by_content(source, rows, candidates[0], candidates[1], choice);
    if (choice.text == 0) {
      return reject({.problem = "the text's column cannot be told from the speaker's",
                     .found = fmt::format("\"{}\" in column {} and \"{}\" in column {}", rows[0].column(candidates[0]),
                                          candidates[0], rows[0].column(candidates[1]), candidates[1]),
                     .fix = "set data.text_column, and data.speaker_column if there is one; they count from 1"});
    }
  }
  if (settings.speaker_column == 0 && is_empty_column(rows, choice.speaker)) choice.speaker = 0;
  if (std::max(choice.text, choice.speaker) <= choice.count) return choice;
  return reject({.problem = "the file has too few columns",
                 .found = counted(choice.count, "column"),
                 .expected = fmt::format("a column {}", std::max(choice.text, choice.speaker)),
                 .fix = "correct data.text_column and data.speaker_column; they count from 1"});
}

}  // namespace sonant
