#include "data/tagged_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

#include "core/wording.h"
#include "io/spreadsheet.h"
#include "text/ascii.h"

namespace sonant {
namespace {

using Fields = std::vector<std::string_view>;

// Gathers tokens into sentences, which end at blank lines.
class SentenceBuilder {
 public:
  SentenceBuilder(const std::string& file, Findings& findings) : file_(file), findings_(findings) {}

  void start_line(Index number) {
    if (number > std::exchange(line_, number) + 1) end_sentence();
  }

  void add(std::string_view word, std::string_view label, const Fields& fields, const std::vector<Index>& inputs) {
    sentence_.words.emplace_back(word);
    sentence_.labels.emplace_back(label);
    for (const Index column : inputs) sentence_.inputs.emplace_back(fields[column - 1]);
    sentence_.lines.push_back(line_);
  }

  void reject(Finding finding) {
    finding.file = file_;
    finding.line = line_;
    findings_.error(std::move(finding));
    is_faulty_ = true;
  }

  void end_sentence() {
    if (is_faulty_) ++result_.rejected_count;
    if (!is_faulty_ && !sentence_.words.empty()) result_.sentences.push_back(std::move(sentence_));
    sentence_ = {};
    is_faulty_ = false;
  }

  void count_comment() { ++result_.comment_count; }

  ParsedSentences finish() && {
    end_sentence();
    return std::move(result_);
  }

 private:
  const std::string& file_;
  Findings& findings_;
  ParsedSentences result_;
  TaggedSentence sentence_;
  Index line_ = 0;
  bool is_faulty_ = false;
};

// The index of the field that has the id of each token's sentence: the first, or the second after a row number.
std::optional<std::size_t> find_sentence_id_field(std::span<const TextLine> lines, const ColumnLayout& layout,
                                                  const TokenColumns& columns) {
  constexpr Index sample_pair_count = 2000;
  if (!layout.has_id_column()) return std::nullopt;
  for (Index column = std::min<Index>(2, columns.word - 1); column > 0; --column) {
    if (column == columns.label) continue;
    Index pair_count = 0, repeated_id_count = 0;
    for (const auto& [line, next] : std::views::pairwise(lines) | std::views::take(sample_pair_count)) {
      const Fields fields = layout.split_fields(line.text), next_fields = layout.split_fields(next.text);
      const bool are_rows = std::ssize(fields) == layout.width && std::ssize(next_fields) == layout.width;
      if (!are_rows || next.number > line.number + 1 || layout.is_boundary(line)) continue;
      ++pair_count;
      const std::string_view id = fields[column - 1];
      repeated_id_count += id == next_fields[column - 1] && std::ranges::any_of(id, is_ascii_digit) ? 1 : 0;
    }
    if (2 * repeated_id_count > pair_count) return column - 1;
  }
  return std::nullopt;
}

}  // namespace

Hash hash_words(const TaggedSentence& sentence) { return hash_bytes(fmt::to_string(fmt::join(sentence.words, "\t"))); }

ParsedSentences read_conllu(std::span<const TextLine> lines, const ConlluLayout& layout, const TokenColumns& columns,
                            const std::string& file, Findings& findings) {
  const Index id_column = layout.find_column("ID");
  SentenceBuilder builder(file, findings);
  for (const TextLine& line : lines) {
    builder.start_line(line.number);
    // Without an ID column, a line that starts with # and a tab is a token.
    if (trimmed(line.text)[0] == '#' && (id_column == 1 || line.text.starts_with("# ") || !line.text.contains('\t'))) {
      const std::vector<std::string> names = parse_global_columns(line.text);
      if (names.empty() || names == layout.names()) continue;
      builder.reject({.problem = "# global.columns differs from the columns at the start of the file",
                      .expected = fmt::to_string(fmt::join(layout.names(), " ")),
                      .fix = "use the same columns throughout the file"});
      continue;
    }
    Fields fields = split_at(line.text, '\t');
    for (std::string_view& field : fields) field = trimmed(field);
    const bool has_all_columns = fields.size() == layout.names().size();
    const std::string_view id = has_all_columns && id_column > 0 ? fields[id_column - 1] : "0";
    if (!has_all_columns || !is_conllu_id(id) || fields[columns.word - 1].empty()) {
      if (is_header(line.text)) continue;
      builder.reject(
          has_all_columns
              ? Finding{.problem = "the line does not begin with an id and a word",
                        .expected = "an id such as 3, 3-4 or 8.1",
                        .fix = "correct it, or begin a comment with #"}
              : Finding{.problem = "the line is not CoNLL-U",
                        .found = counted(std::ssize(fields), "column"),
                        .expected = counted(std::ssize(layout.names()), "column") + " between tabs",
                        .fix = "write _ in an empty column; a file of words and labels has the format `columns`"});
    } else if (id.find_first_of("-.") == id.npos) {
      if (id == "1") builder.end_sentence();
      const std::string_view label = columns.has_labels ? fields[columns.label - 1] : "";
      builder.add(fields[columns.word - 1], label == "_" ? "" : label, fields, columns.inputs);
    }
  }
  return std::move(builder).finish();
}

ParsedSentences read_columns(std::span<const TextLine> lines, const ColumnLayout& layout, const TokenColumns& columns,
                             const std::string& file, Findings& findings) {
  SentenceBuilder builder(file, findings);
  const std::optional<std::size_t> id_index = find_sentence_id_field(lines, layout, columns);
  std::string_view sentence_id;
  for (const TextLine& line : lines) {
    builder.start_line(line.number);
    if (layout.is_boundary(line)) {
      if (layout.is_comment(line)) builder.count_comment();
      builder.end_sentence();
      continue;
    }
    const Fields fields = layout.split_fields(line.text);
    if (std::ssize(fields) == layout.width) {
      if (layout.is_untagged_node(fields)) continue;
      if (id_index && std::exchange(sentence_id, fields[*id_index]) != fields[*id_index]) builder.end_sentence();
      builder.add(fields[columns.word - 1], columns.has_labels ? fields[columns.label - 1] : "", fields,
                  columns.inputs);
      continue;
    }
    builder.reject({.problem = "the line has another number of columns than the rest",
                    .found = counted(std::ssize(fields), "column"),
                    .expected = counted(layout.width, "column"),
                    .fix = "fill in or remove a column; if words have spaces, put tabs between the columns"});
  }
  return std::move(builder).finish();
}

TaggedSentence prosody_sentence(const std::vector<ProsodyUnit>& units, Index line, const std::string& unmarked) {
  TaggedSentence sentence{.lines = std::vector(units.size(), line)};
  for (const ProsodyUnit& unit : units) {
    sentence.words.push_back(unit.text);
    sentence.labels.push_back(!unit.mark.empty() ? unit.mark : unit.takes_mark ? unmarked : no_break);
    sentence.inputs.push_back(unit.punctuation);
  }
  return sentence;
}

}  // namespace sonant
