#include "data/delimited_rows.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "io/spreadsheet.h"

namespace sonant {
namespace {

using Lines = std::span<const TextLine>;

// Splits lines by CSV's rules: a quoted field may contain the delimiter, line breaks and doubled quotes.
class CsvParser {
 public:
  CsvParser(Lines lines, char delimiter) : lines_(lines), delimiter_(delimiter) {}

  // Returns nothing if a quote violates the rules.
  std::optional<std::vector<Row>> parse_rows() {
    std::vector<Row> rows;
    while (!lines_.empty()) {
      Row& row = rows.emplace_back(lines_.front().number);
      start_line();
      while (true) {
        const std::optional<std::string> field = parse_field(row.fields.empty());
        if (!field) return std::nullopt;
        row.fields.emplace_back(trimmed(*field));
        if (rest_.empty()) break;
        rest_.remove_prefix(1);
      }
    }
    return rows;
  }

  // Whether some quoted field cannot be a quotation in the text: it is in column 1, or contains a doubled quote.
  bool has_certain_quoting() const { return has_certain_quoting_; }

  // Whether some quoted field contains a delimiter or a line break.
  bool has_spanning_field() const { return has_spanning_field_; }

 private:
  void start_line() {
    rest_ = lines_.front().text;
    lines_ = lines_.subspan(1);
  }

  std::string_view take_until(char end) {
    const std::string_view text = rest_.substr(0, rest_.find(end));
    rest_.remove_prefix(text.size());
    return text;
  }

  std::optional<std::string> parse_field(bool is_first) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (!rest_.starts_with('"')) {
      const std::string_view text = take_until(delimiter_);
      // CSV readers accept a quote inside an unquoted field, but between | or tabs it shows that quotes are text.
      if (text.contains('"') && !is_punctuation_delimiter(delimiter_)) return std::nullopt;
      return std::string(text);
    }
    std::optional<std::string> text = parse_quoted_text();
    if (!text || !trimmed(take_until(delimiter_)).empty()) return std::nullopt;
    has_certain_quoting_ |= is_first || text->contains('"');
    has_spanning_field_ |= text->contains(delimiter_);
    return text;
  }

  // A line break in the text becomes a space.
  std::optional<std::string> parse_quoted_text() {
    std::string text;
    rest_.remove_prefix(1);
    for (bool is_continuation = false;;) {
      const std::string_view chunk = take_until('"');
      // A line with a delimiter before any closing quote is a row of its own, so the opening quote was text.
      if (is_continuation && chunk.contains(delimiter_) && !is_punctuation_delimiter(delimiter_)) return std::nullopt;
      text += chunk;
      if (rest_.empty()) {
        if (lines_.empty()) return std::nullopt;
        start_line();
        text += ' ';
        has_spanning_field_ = is_continuation = true;
        continue;
      }
      rest_.remove_prefix(1);
      if (!rest_.starts_with('"')) return text;
      rest_.remove_prefix(1);
      text += '"';
    }
  }

  Lines lines_;
  char delimiter_;
  std::string_view rest_;
  bool has_certain_quoting_ = false, has_spanning_field_ = false;
};

std::vector<Row> split_literally(Lines lines, char delimiter) {
  std::vector<Row> rows;
  rows.reserve(lines.size());
  for (const TextLine& line : lines) {
    Row& row = rows.emplace_back(line.number);
    for (const std::string_view field : split_at(line.text, delimiter)) row.fields.emplace_back(trimmed(field));
  }
  return rows;
}

Index count_irregular_rows(std::span<const Row> rows) {
  const Index width = std::max<Index>(2, compute_common_width(rows));
  return std::ranges::count_if(rows, [&](const Row& row) { return std::ssize(row.fields) != width; });
}

std::vector<Row> split_rows(Lines lines, char delimiter) {
  CsvParser parser(lines, delimiter);
  std::optional<std::vector<Row>> parsed = parser.parse_rows();
  if (parsed && (is_punctuation_delimiter(delimiter) || parser.has_certain_quoting())) return std::move(*parsed);
  std::vector<Row> literal = split_literally(lines, delimiter);
  if (parsed && parser.has_spanning_field() && count_irregular_rows(*parsed) < count_irregular_rows(literal))
    return std::move(*parsed);
  return literal;
}

// Returns nothing unless a delimiter occurs in at least half of the lines.
std::optional<char> detect_delimiter(Lines lines) {
  const auto is_common = [&](char delimiter) {
    return 2 * std::ranges::count_if(lines, [&](const TextLine& line) { return line.text.contains(delimiter); }) >=
           std::ssize(lines);
  };
  if (is_common(',') && is_common(';') && !is_common('|') && !is_common('\t')) {
    // The delimiter gives the more regular table. In a tie it is the one that comes first, since an id has neither.
    const auto compute_rank = [&](char delimiter) {
      return std::pair(count_irregular_rows(split_rows(lines, delimiter)), lines.back().text.find(delimiter));
    };
    return std::ranges::min({';', ','}, {}, compute_rank);
  }
  for (const char delimiter : {'|', '\t', ';', ','})
    if (is_common(delimiter)) return delimiter;
  return std::nullopt;
}

// Excel's hint, such as sep=|. The line reader has trimmed the tab from "sep=\t".
bool is_separator_hint(std::string_view line) { return line.starts_with("sep=") && line.size() <= 5; }

}  // namespace

Index Row::get_filled_width() const {
  return fields.rend() - std::ranges::find_if_not(fields.rbegin(), fields.rend(), &std::string::empty);
}

Index compute_common_width(std::span<const Row> rows) {
  std::map<Index, Index> row_counts;
  for (const Row& row : rows) ++row_counts[std::ssize(row.fields)];
  return std::ranges::max_element(row_counts | std::views::reverse, {}, &std::pair<const Index, Index>::second)->first;
}

std::optional<Table> read_table(const SplitSource& source) {
  std::optional<std::vector<TextLine>> lines = source.lines_of(source.path, read_lines);
  if (!lines) return std::nullopt;
  remove_code_fence(*lines);
  if (!lines->empty() && is_separator_hint(lines->front().text)) lines->erase(lines->begin());
  if (lines->empty()) return Table();
  const auto reject = [&](std::string problem, std::string found, std::string fix) {
    source.findings.fatal({source.name_of(source.path), lines->front().number, "", std::move(problem), std::move(found),
                           "rows such as LJ001-0001|Its text.", std::move(fix)});
    return std::nullopt;
  };

  const std::optional<char> delimiter = detect_delimiter(*lines);
  if (!delimiter)
    return reject("the columns are not separated by |", "", "put | between each recording's name and its text");
  if (const std::optional<std::string> padding = padding_of(*lines); padding && !is_punctuation_delimiter(*delimiter)) {
    return reject("a spreadsheet has split the texts into cells", "rows padded with " + *padding,
                  "go back to the original file, and open and save it with | as the only delimiter");
  }
  // No id begins with a quote, so a fully quoted line is a row that a spreadsheet took for one cell.
  for (TextLine& line : *lines)
    if (std::optional<std::string> cell = unquoted(line.text)) line.text = std::move(*cell);

  Table table{*delimiter, split_rows(*lines, *delimiter)};
  std::erase_if(table.rows, [](const Row& row) { return row.get_filled_width() == 0; });
  return table;
}

}  // namespace sonant
