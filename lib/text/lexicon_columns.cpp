#include "text/lexicon_columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>
#include <set>

#include "core/log.h"
#include "text/ascii.h"
#include "text/symbol_table.h"

namespace sonant {
namespace {

using Fields = std::vector<std::string_view>;

constexpr Index max_sampled_rows = 2000;
constexpr const char* misplaced_columns = "the lexicon has extra or swapped columns";
constexpr const char* layout_fix = "keep only the word and then its phones on each line, like \"hello HH AH0 L OW1\"";

// Evenly spaced elements, which suffice for statistics of the layout.
auto sample_rows(const auto& rows) { return rows | std::views::stride(std::ssize(rows) / max_sampled_rows + 1); }

bool holds_for_most(auto&& rows, const auto& predicate) {
  return 2 * std::ranges::count_if(rows, predicate) > std::ranges::distance(rows);
}

std::size_t count_distinct(auto&& rows, const auto& get_field) {
  return (rows | std::views::transform(get_field) | std::ranges::to<std::set<std::string_view>>()).size();
}

bool is_number(std::string_view field) {
  if (!is_ascii_digit(get_byte(field, field.starts_with('-') || field.starts_with('.') ? 1 : 0))) return false;
  double value = 0;
  const std::string with_point = field | std::views::transform([](char byte) { return byte == ',' ? '.' : byte; }) |
                                 std::ranges::to<std::string>();
  return std::from_chars(with_point.data(), with_point.data() + with_point.size(), value).ptr ==
         with_point.data() + with_point.size();
}

// SAMPA uses the digits 1 to 9 as phones.
bool is_number_but_not_phone(std::string_view field) { return (field.size() > 1 || field == "0") && is_number(field); }

// The non-empty tab-separated columns, without the numbers that precede or follow the phones.
Fields split_columns(std::string_view line, bool has_row_numbers) {
  Fields columns = split_at(line, '\t') | std::views::transform(trimmed) | std::ranges::to<Fields>();
  std::erase(columns, "");
  if (has_row_numbers && columns.size() > 2) columns.erase(columns.begin());
  for (std::size_t index = 1; columns.size() > 2 && index < columns.size();) {
    if (is_number(columns[index])) {
      columns.erase(columns.begin() + index);
    } else {
      ++index;
    }
  }
  return columns;
}

struct ColumnLayout {
  std::size_t word_index = 0, phones_index = 1, column_count = 2;
  bool has_row_numbers = false;
};

// Nothing unless tabs separate columns, one of which has phones between spaces.
std::optional<ColumnLayout> find_column_layout(const std::vector<TextLine>& lines, const std::string& file) {
  ColumnLayout layout;
  layout.has_row_numbers = std::ranges::all_of(
      sample_rows(lines), [](const TextLine& line) { return is_number(split_at(line.text, '\t')[0]); });
  std::vector<Fields> rows;
  std::size_t column_count = 0;
  for (const TextLine& line : sample_rows(lines)) {
    if (!line.text.contains('\t')) continue;
    column_count = std::max(column_count, rows.emplace_back(split_columns(line.text, layout.has_row_numbers)).size());
  }
  std::vector<std::size_t> spaced, unspaced;
  for (std::size_t index = 0; index < column_count; ++index) {
    const auto has_column = [&](const Fields& row) { return index < row.size(); };
    const Index spaced_count =
        std::ranges::count_if(rows, [&](const Fields& row) { return has_column(row) && row[index].contains(' '); });
    if (holds_for_most(rows, has_column)) (2 * spaced_count >= std::ssize(rows) ? spaced : unspaced).push_back(index);
  }
  if (spaced.empty() || unspaced.empty()) return std::nullopt;
  if (spaced.size() > 1)
    throw TextFileError(file, lines[0].number, "several columns of the lexicon could be the phones", layout_fix);
  layout.phones_index = spaced[0];
  layout.column_count = unspaced.size() + 1;
  // Words repeat less than labels do, and have fewer digits than ids.
  layout.word_index = std::ranges::max(unspaced, {}, [&](std::size_t index) {
    const auto get_field = [&](const Fields& row) { return index < row.size() ? row[index] : std::string_view(); };
    const bool is_id =
        holds_for_most(rows, [&](const Fields& row) { return is_ascii_digit(get_last_byte(get_field(row))); });
    return is_id ? 0 : count_distinct(rows, get_field) * (index == 0 ? 3 : 2);
  });
  if (layout.word_index > layout.phones_index || unspaced.size() > 1 || layout.has_row_numbers) {
    const Fields& first = rows[0];
    if (std::max(layout.word_index, layout.phones_index) < first.size())
      log_info(fmt::format(R"({}: the word is in the column of "{}", and the phones in that of "{}")", file,
                           first[layout.word_index], first[layout.phones_index]));
  }
  return layout;
}

// Removes the probabilities that Kaldi and the Montreal Forced Aligner write between the word and its phones.
void remove_probabilities(std::vector<LexiconRow>& rows) {
  const bool all_have_probability = std::ranges::all_of(rows, [](const LexiconRow& row) {
    return row.phones.size() > 1 && (row.phones[0] == "1" || is_number_but_not_phone(row.phones[0]));
  });
  for (LexiconRow& row : rows) {
    Index count = std::ranges::find_if_not(row.phones, is_number) - row.phones.begin();
    constexpr Index aligner_probability_count = 4;
    if (count >= aligner_probability_count && std::ssize(row.phones) > aligner_probability_count) {
      count = aligner_probability_count;
    } else {
      while (count > (all_have_probability ? 1 : 0) && !is_number_but_not_phone(row.phones[count - 1])) --count;
    }
    row.phones.erase(row.phones.begin(), row.phones.begin() + count);
  }
}

// Rejects rows whose fields are not plausible as phones, which spaces alone cannot tell from other columns.
void check_phones(const std::vector<LexiconRow>& all_rows, const std::string& file) {
  const auto rows = sample_rows(all_rows) |
                    std::views::filter([](const LexiconRow& row) { return !row.phones.empty(); }) |
                    std::ranges::to<std::vector>();
  const auto reject_if_most = [&](const auto& predicate, const char* problem, const char* fix) {
    if (holds_for_most(rows, predicate))
      throw TextFileError(file, std::ranges::find_if(rows, predicate)->line, problem, fix);
  };
  const auto has_extra_field = [](const LexiconRow& row) {
    const auto is_word = [](std::string_view field) {
      return !is_arpabet_phone(field) && std::ranges::any_of(field, is_ascii_lower);
    };
    // A phone of two capitals indicates ARPAbet, which has no lower-case letters.
    const bool is_arpabet =
        std::ranges::any_of(row.phones,
                            [&](std::string_view field) { return field.size() > 1 && is_arpabet_phone(field); }) ||
        (row.word.size() > 1 && is_arpabet_phone(row.word));
    return std::ranges::any_of(row.phones, is_number_but_not_phone) ||
           (is_arpabet && std::ranges::any_of(row.phones, is_word));
  };
  reject_if_most(has_extra_field, misplaced_columns, layout_fix);

  // A language has far fewer phones than words.
  const std::size_t word_count = count_distinct(rows, &LexiconRow::word);
  const std::size_t last_field_count = count_distinct(rows, [](const LexiconRow& row) { return row.phones.back(); });
  if (last_field_count > 2 * word_count && rows.size() >= 50)
    throw TextFileError(file, rows[0].line, misplaced_columns, layout_fix);
  if (rows.size() >= 3 && 10 * last_field_count > 9 * rows.size()) {
    reject_if_most(
        [](const LexiconRow& row) {
          return row.phones.size() == 1 && row.phones[0].size() > 3 && is_ascii_letter(row.word[0]);
        },
        "the phones of the lexicon are not separated", "put a space between the phones");
  }
}

// In an ARPAbet lexicon, leading lines that have ordinary words instead of phones are a title.
void remove_title_rows(std::vector<LexiconRow>& rows, const std::string& file) {
  const auto is_arpabet = [](const LexiconRow& row) {
    return !row.phones.empty() && std::ranges::all_of(row.phones, is_arpabet_phone);
  };
  if (!holds_for_most(sample_rows(rows), is_arpabet)) return;
  const auto is_title = [](const LexiconRow& row) {
    const auto is_word = [](std::string_view field) { return field.size() > 3 && is_ascii_lower(field[1]); };
    return std::ranges::any_of(row.phones, is_word) && std::ranges::none_of(row.phones, is_arpabet_phone);
  };
  const auto first_entry = std::ranges::find_if_not(rows, is_title);
  for (const LexiconRow& row : std::ranges::subrange(rows.begin(), first_entry))
    log_warning(fmt::format("{}:{}: the line has no phones, so it is skipped as a title", file, row.line));
  rows.erase(rows.begin(), first_entry);
}

}  // namespace

std::vector<LexiconRow> split_lexicon_rows(const std::vector<TextLine>& lines, const std::string& file) {
  const std::optional<ColumnLayout> layout = find_column_layout(lines, file);
  std::vector<LexiconRow> rows;
  rows.reserve(lines.size());
  for (const TextLine& line : lines) {
    const Fields columns =
        layout && line.text.contains('\t') ? split_columns(line.text, layout->has_row_numbers) : Fields();
    if (layout && columns.size() > std::max(layout->word_index, layout->phones_index)) {
      const bool is_shifted = columns.size() > layout->column_count && !columns[layout->phones_index].contains(' ');
      if (is_shifted) throw TextFileError(file, line.number, misplaced_columns, layout_fix);
      rows.push_back({line.number, columns[layout->word_index], split_words(columns[layout->phones_index])});
    } else {
      Fields fields = split_words(line.text);
      const std::string_view word = fields[0];
      fields.erase(fields.begin());
      rows.push_back({line.number, word, std::move(fields)});
    }
  }
  remove_probabilities(rows);
  check_phones(rows, file);
  remove_title_rows(rows, file);
  return rows;
}

}  // namespace sonant
