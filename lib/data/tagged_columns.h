#pragma once

#include <expected>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/findings.h"
#include "io/text_file.h"

// The layout of a file with one token on each line, and the choice of its word and label columns.
namespace sonant {

// Column numbers start at 1.
struct TokenColumns {
  Index word = 0;   // 0 to detect it
  Index label = 0;  // 0 to detect it, or for UPOS in CoNLL-U
  std::vector<Index> inputs;
  bool has_labels = true;
  // If false, the default columns are the first and the last, and only CoNLL-U's comments are recognised.
  bool detects_layout = true;
};

// The selected columns, or a diagnostic that lacks its file.
using ColumnSelection = std::expected<TokenColumns, Finding>;

// Returns `columns`, in which `word` and `label` are set, unless they conflict or exceed `column_count`.
ColumnSelection check_columns(const TokenColumns& columns, Index column_count);

// Whether the UTF-8 `text` is one code point.
bool is_single_character(std::string_view text);

// The names in a `# global.columns = ...` line of CoNLL-U Plus; empty for any other line.
std::vector<std::string> parse_global_columns(std::string_view line);

// How a column file is laid out, judged by its first lines.
class ColumnLayout {
 public:
  ColumnLayout(std::span<const TextLine> lines, bool detects_layout);

  ColumnSelection select_columns(TokenColumns requested) const;

  // Whether the line is a comment, a code fence, or a title above the first row.
  bool is_comment(const TextLine& line) const;
  bool is_header_row(const TextLine& line) const;
  // Whether the line ends a sentence and is not a token: a comment, a header or a document start.
  bool is_boundary(const TextLine& line) const;
  // Whether these are the fields of a range or an empty node of CoNLL-U Plus.
  bool is_untagged_node(std::span<const std::string_view> fields) const;

  // A token that is a space has the field " ".
  std::vector<std::string_view> split_fields(std::string_view line) const;

  bool has_header() const { return !names_.empty(); }
  bool has_id_column() const { return !statistics_.empty() && statistics_[0].is_id(); }

  Index width = 0;
  bool has_tabs = false;  // If so, a word may contain spaces.
  double share = 0;       // The fraction of the sampled lines that have `width` columns.

 private:
  struct ColumnStatistics {
    Index row_count = 0, span_label_count = 0, outside_count = 0, placeholder_count = 0, character_count = 0;
    Index pair_count = 0, id_pair_count = 0, equal_pair_count = 0;  // of adjacent rows in a sentence

    void add(std::string_view field, std::string_view previous_field);
    bool is_id() const { return pair_count >= 2 && 5 * id_pair_count >= 4 * pair_count; }
    bool has_span_labels() const;
    bool is_nearly_constant() const { return pair_count >= 10 && 10 * equal_pair_count >= 9 * pair_count; }
    bool is_mostly_empty() const { return 2 * placeholder_count > row_count && !has_span_labels(); }
  };

  void measure_width(std::span<const TextLine> lines);
  void find_title(std::span<const TextLine> lines);
  void find_header(std::span<const TextLine> lines);
  void collect_statistics(std::span<const TextLine> lines);
  Index detect_word_column(Index label_column) const;
  std::expected<Index, Finding> detect_label_column(Index requested_word_column) const;

  bool detects_layout_;
  bool has_global_columns_ = false, has_character_tokens_ = false;
  Index first_row_line_number_ = 0;  // Set if a title precedes that line.
  TextLine header_;
  std::vector<std::string> names_;  // of each column, as letters_of gives them; empty without a header
  std::vector<ColumnStatistics> statistics_;
};

}  // namespace sonant
