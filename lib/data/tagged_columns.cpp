#include "data/tagged_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>

#include "core/wording.h"
#include "io/scalars.h"
#include "io/spreadsheet.h"

namespace sonant {
namespace {

using Fields = std::vector<std::string_view>;

constexpr std::size_t sample_line_count = 2000;
constexpr std::string_view digits = "0123456789";

// Column names as letters_of gives them. The last column that has a name of the first matching list is selected.
constexpr std::string_view word_names[] = {"form", "word words token tokens char character", "text"};
constexpr std::string_view label_names[] = {
    "label labels",
    "tag tags ner nertag nertags netag entity bio iob iob2 chunk chunktag chunktags pos postag postags upos", "xpos"};

// Returns the column's number, or 0.
Index find_named_column(const std::vector<std::string>& names, std::span<const std::string_view> name_lists) {
  for (const std::string_view list : name_lists) {
    for (Index column = std::ssize(names); column > 0; --column) {
      if (std::ranges::contains(split_words(list), names[column - 1])) return column;
    }
  }
  return 0;
}

bool is_document_start(std::string_view line) { return trimmed(line).starts_with("-DOCSTART-"); }

Fields split_nonempty_cells(std::string_view line) {
  Fields fields = split_at(line, '\t');
  for (std::string_view& field : fields) field = trimmed(field);
  std::erase(fields, "");
  return fields;
}

// Such as B-PER, i_loc or PER-B.
bool resembles_span_label(std::string_view field) {
  const auto is_position = [](char position, char separator) {
    return std::string_view("BIESLUMbies").contains(position) && (separator == '-' || separator == '_');
  };
  return field.size() > 2 && (is_position(field[0], field[1]) || is_position(field.back(), field[field.size() - 2]));
}

bool is_span_label_or_outside(std::string_view field) { return field == "O" || resembles_span_label(field); }

std::optional<Index> parse_trailing_number(std::string_view field) {
  return parse_integer(field.substr(field.find_last_not_of(digits) + 1));
}

std::unexpected<Finding> make_mismatch(Index column_count, const std::string& cause) {
  return std::unexpected(Finding{.problem = "the columns do not fit the settings",
                                 .found = fmt::format("{}, and {}", counted(column_count, "column"), cause),
                                 .fix = "put tabs or spaces between the columns, and count them from 1"});
}

}  // namespace

ColumnSelection check_columns(const TokenColumns& columns, Index column_count) {
  const Index label = columns.has_labels ? columns.label : 0;
  if (columns.word > column_count)
    return make_mismatch(column_count, fmt::format("data.word_column is {}", columns.word));
  if (label > column_count) return make_mismatch(column_count, fmt::format("data.label_column is {}", label));
  if (label == columns.word)
    return make_mismatch(column_count, fmt::format("column {} is both the word and the label", label));
  for (const Index input : columns.inputs) {
    if (input > column_count) return make_mismatch(column_count, fmt::format("data.feature_columns has {}", input));
    if (input == label)
      return make_mismatch(column_count, fmt::format("data.feature_columns has {}, the label", input));
  }
  return columns;
}

bool is_single_character(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }) == 1;
}

std::vector<std::string> parse_global_columns(std::string_view line) {
  const std::size_t equals = line.starts_with('#') ? line.find('=') : line.npos;
  if (equals == line.npos || trimmed(line.substr(1, equals - 1)) != "global.columns") return {};
  return split_words(line.substr(equals + 1)) | std::ranges::to<std::vector<std::string>>();
}

void ColumnLayout::ColumnStatistics::add(std::string_view field, std::string_view previous_field) {
  ++row_count;
  span_label_count += resembles_span_label(field) ? 1 : 0;
  outside_count += field == "O" || field == "o" || field == "0" ? 1 : 0;
  placeholder_count += field == "-" || field == "_" || field == "*" ? 1 : 0;
  character_count += is_single_character(field) ? 1 : 0;
  if (previous_field.empty()) return;
  ++pair_count;
  equal_pair_count += field == previous_field ? 1 : 0;
  // A token's number increases by one, and the id of a sentence or a document is repeated.
  const std::optional<Index> number = parse_trailing_number(field), previous = parse_trailing_number(previous_field);
  const bool is_repeated_id = field == previous_field && field.find_first_of(digits) != field.npos;
  id_pair_count += is_repeated_id || (number && previous && *number - 1 == *previous) ? 1 : 0;
}

bool ColumnLayout::ColumnStatistics::has_span_labels() const {
  if (span_label_count > 0 && 10 * (span_label_count + outside_count + placeholder_count) >= 9 * row_count) return true;
  return outside_count > 0 && 3 * outside_count >= row_count;
}

ColumnLayout::ColumnLayout(std::span<const TextLine> lines, bool detects_layout) : detects_layout_(detects_layout) {
  lines = lines.first(std::min(lines.size(), sample_line_count));
  measure_width(lines);
  if (!detects_layout) return;
  find_title(lines);
  find_header(lines);
  collect_statistics(lines);
}

void ColumnLayout::measure_width(std::span<const TextLine> lines) {
  std::map<Index, Index> counts_by_tabs, counts_by_spaces;
  Index line_count = 0;
  // A line that starts with # may be a comment, so it counts only if there is no other.
  const bool has_other_lines = std::ranges::any_of(lines, [](const TextLine& line) { return line.text[0] != '#'; });
  for (const TextLine& line : lines) {
    if (is_document_start(line.text) || (has_other_lines && line.text[0] == '#')) continue;
    ++counts_by_tabs[std::ssize(split_nonempty_cells(line.text))];
    ++counts_by_spaces[std::ssize(split_words(line.text))];
    ++line_count;
  }
  if (line_count == 0) return;
  const auto find_mode = [](const std::map<Index, Index>& counts) {
    return *std::max_element(counts.rbegin(), counts.rend(), [](auto a, auto b) { return a.second < b.second; });
  };
  const auto tabs = find_mode(counts_by_tabs), spaces = find_mode(counts_by_spaces);
  has_tabs = tabs.first > 1 && (tabs.first >= spaces.first || tabs.second > spaces.second);
  width = has_tabs ? tabs.first : spaces.first;
  share = static_cast<double>(has_tabs ? tabs.second : spaces.second) / static_cast<double>(line_count);
}

// In a file with tabs, a title is a few lines without tabs or labels, before a blank line or a header row.
void ColumnLayout::find_title(std::span<const TextLine> lines) {
  constexpr Index max_title_line_count = 3;
  const auto first_row = std::ranges::find_if(lines, [](const TextLine& line) {
    return line.text.contains('\t') || is_span_label_or_outside(split_words(line.text).back());
  });
  const Index line_count = first_row - lines.begin();
  if (!has_tabs || first_row == lines.end() || line_count == 0 || line_count > max_title_line_count) return;
  if (first_row->number > first_row[-1].number + 1 || is_header(first_row->text))
    first_row_line_number_ = first_row->number;
}

void ColumnLayout::find_header(std::span<const TextLine> lines) {
  for (const TextLine& line : lines) {
    std::vector<std::string> names = parse_global_columns(line.text);
    has_global_columns_ = !names.empty();
    if (!has_global_columns_ && (is_comment(line) || is_document_start(line.text))) continue;
    if (!has_global_columns_) names = split_fields(line.text) | std::ranges::to<std::vector<std::string>>();
    for (std::string& name : names) name = letters_of(name);
    const bool names_word_and_label =
        find_named_column(names, word_names) > 0 && find_named_column(names, label_names) > 0;
    if (!has_global_columns_ && !names_word_and_label && !is_header(line.text)) return;
    if (!has_global_columns_) header_ = line;
    if (std::ssize(names) == width) names_ = std::move(names);
    return;
  }
}

void ColumnLayout::collect_statistics(std::span<const TextLine> lines) {
  std::vector<ColumnStatistics> statistics(width);
  Fields previous(width);
  Index previous_line_number = 0;
  for (const TextLine& line : lines) {
    if (is_boundary(line)) continue;
    Fields fields = split_fields(line.text);
    if (std::ssize(fields) != width) continue;
    for (Index index = 0; index < width; ++index)
      statistics[index].add(fields[index], line.number == previous_line_number + 1 ? previous[index] : "");
    previous = std::move(fields);
    previous_line_number = line.number;
  }
  statistics_ = std::move(statistics);
  has_character_tokens_ =
      width > 1 && 10 * statistics_[0].character_count > 9 * statistics_[0].row_count && !has_id_column();
}

bool ColumnLayout::is_comment(const TextLine& text_line) const {
  if (text_line.number < first_row_line_number_) return true;
  const std::string_view line = trimmed(text_line.text);
  if (line.starts_with("```")) return detects_layout_ && width > 1 && split_words(line).size() == 1;
  if (!line.starts_with('#')) return false;
  const bool has_tab = line.contains('\t');
  const bool is_conllu_comment =
      line == "# newdoc" || line == "# newpar" || (line.starts_with("# ") && line.contains(" = ") && !has_tab);
  if (!detects_layout_) return has_tabs && is_conllu_comment;
  if (is_conllu_comment || line.starts_with("# id ") || has_id_column()) return true;
  // A # can also be a word, so a comment must have a space after its hashes and must not have the form of a token.
  if (!line.substr(std::min(line.find_first_not_of('#'), line.size())).starts_with(' ')) return false;
  if (has_tabs && has_tab) return trimmed(line.substr(0, line.find('\t'))).contains(' ');
  const Fields words = split_words(line);
  if (!has_tabs) return std::ssize(words) > width;
  return std::ssize(words) != width || !is_span_label_or_outside(words.back());
}

// Files that were concatenated repeat the header.
bool ColumnLayout::is_header_row(const TextLine& line) const { return line.text == header_.text; }

bool ColumnLayout::is_boundary(const TextLine& line) const {
  return is_document_start(line.text) || is_header_row(line) || is_comment(line);
}

bool ColumnLayout::is_untagged_node(std::span<const std::string_view> fields) const {
  return has_global_columns_ && has_header() && names_[0] == "id" && fields[0].find_first_of("-.") != fields[0].npos;
}

Fields ColumnLayout::split_fields(std::string_view line) const {
  const bool is_tabbed = has_tabs && line.contains('\t');
  Fields fields = is_tabbed ? split_nonempty_cells(line) : split_words(line);
  if (!detects_layout_ || std::ssize(fields) != width - 1) return fields;
  if (is_tabbed) {
    const Fields cells = split_at(line, '\t');
    const auto space = std::ranges::find(cells, " ");
    if (space != cells.end() && std::ssize(cells) == width)
      fields.insert(fields.begin() + (space - cells.begin()), " ");
  } else if (has_character_tokens_ && line.starts_with(' ')) {
    fields.insert(fields.begin(), " ");
  }
  return fields;
}

Index ColumnLayout::detect_word_column(Index label_column) const {
  if (const Index named = find_named_column(names_, word_names); named > 0) return named;
  for (Index column = 1; column <= std::ssize(statistics_); ++column) {
    const ColumnStatistics& statistics = statistics_[column - 1];
    if (column != label_column && !statistics.is_id() && !statistics.has_span_labels()) return column;
  }
  return label_column == 1 && width > 1 && detects_layout_ ? 2 : 1;
}

std::expected<Index, Finding> ColumnLayout::detect_label_column(Index requested_word_column) const {
  if (const Index named = find_named_column(names_, label_names); named > 0) return named;
  if (statistics_.empty() || statistics_[0].row_count == 0) return width;
  const ColumnStatistics &first = statistics_.front(), &last = statistics_.back();
  const Index word_column = requested_word_column > 0 ? requested_word_column : detect_word_column(0);
  const bool is_numbered = requested_word_column == 0 && first.is_id();
  const bool has_earlier_spans =
      !last.has_span_labels() && std::ranges::any_of(statistics_, [](const ColumnStatistics& column) {
        return column.span_label_count > 0 && column.has_span_labels();
      });
  if (!is_numbered && !has_earlier_spans && !last.is_mostly_empty()) return width;

  std::vector<Index> span_columns, other_columns;
  for (Index column = 1; column <= width; ++column) {
    const ColumnStatistics& statistics = statistics_[column - 1];
    if (column == word_column || statistics.is_id() || statistics.is_mostly_empty()) continue;
    (statistics.has_span_labels() ? span_columns : other_columns).push_back(column);
  }
  const bool is_last_empty = last.placeholder_count == last.row_count;
  if (span_columns.empty() && (!is_last_empty || other_columns.empty())) return width;
  std::vector<Index> candidates = span_columns.empty() ? other_columns : span_columns;
  // The last column may still be the labels, unless it has no information or the layout is a known one.
  if (!is_numbered && word_column != width && !is_last_empty && (last.is_mostly_empty() || !last.is_nearly_constant()))
    candidates.push_back(width);
  if (candidates.size() == 1) return candidates[0];
  return std::unexpected(Finding{.problem = "several columns could be the labels",
                                 .found = fmt::format("columns {}", fmt::join(candidates, " and ")),
                                 .fix = "select one with data.label_column"});
}

ColumnSelection ColumnLayout::select_columns(TokenColumns requested) const {
  if (!requested.has_labels) {
    requested.label = 0;
  } else if (requested.label == 0) {
    const std::expected<Index, Finding> label = detect_label_column(requested.word);
    if (!label) return std::unexpected(label.error());
    requested.label = *label;
  }
  if (requested.has_labels && requested.word == 1 && width > 2 && has_id_column()) {
    return std::unexpected(Finding{.problem = "the word column contains row numbers or ids",
                                   .found = "data.word_column is 1",
                                   .fix = "set data.word_column to the words' column, or to 0 to detect it"});
  }
  if (requested.word == 0) requested.word = detect_word_column(requested.label);
  if (width == 1) requested.word = 1;
  return check_columns(requested, width);
}

}  // namespace sonant
