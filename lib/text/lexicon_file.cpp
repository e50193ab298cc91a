#include "text/lexicon_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ranges>
#include <tuple>
#include <vector>

#include "core/error.h"
#include "core/log.h"
#include "io/csv_columns.h"
#include "io/spreadsheet.h"
#include "text/ascii.h"
#include "text/lexicon_columns.h"
#include "text/unicode.h"

namespace sonant {
namespace {

constexpr std::string_view no_break_space = "\u00A0";  // Text from a web page has it between columns.

// CMUdict's old form has entries such as #HASH-MARK. They count as comments, since no word starts with these marks.
bool starts_comment(std::string_view text) {
  return text.starts_with('#') || text.starts_with(';') || text.starts_with("//");
}

void remove_comments(std::vector<TextLine>& lines) {
  for (TextLine& line : lines) {
    std::string& text = line.text;
    for (std::size_t index = 0; (index = text.find(no_break_space, index)) != text.npos;)
      text.replace(index, no_break_space.size(), 1, ' ');
    for (std::size_t index = 0; index < text.size(); ++index) {
      const bool starts_field = index == 0 || text[index - 1] == ' ' || text[index - 1] == '\t';
      if (starts_field && starts_comment(std::string_view(text).substr(index))) text.resize(index);
    }
    text.erase(text.find_last_not_of(" \t") + 1);
  }
  std::erase_if(lines, [](const TextLine& line) { return line.text.empty(); });
}

// Removes the suffix of read(2), and returns its number. Without a suffix, the number is 0.
int take_variant_number(std::string_view& word) {
  const std::size_t open = word.rfind('(');
  if (open == word.npos || open == 0 || word.find_first_not_of("0123456789", open + 1) != word.size() - 1 ||
      !word.ends_with(')'))
    return 0;
  int number = 1;
  std::from_chars(word.data() + open + 1, &word.back(), number);
  word = trimmed(word.substr(0, open));
  return number;
}

struct Entry {
  std::string word;
  int variant_number = 0;
  std::string phones;
};

}  // namespace

Lexicon read_lexicon(const fs::path& path, const TextRules& rules) {
  std::error_code unreachable;
  if (!fs::is_regular_file(path, unreachable))
    throw UsageError(fmt::format("text.lexicon is {}, but there is no such file; check its path", path.string()));
  std::vector<TextLine> lines = read_column_rows(path);
  remove_comments(lines);
  if (!lines.empty() && is_header(lines[0].text)) {
    log_info(fmt::format("{}: line {} is a header", path.string(), lines[0].number));
    lines.erase(lines.begin());
  }
  if (lines.empty())
    throw DataError(
        fmt::format("{}: the lexicon has no words; give another, or leave text.lexicon empty", path.string()));

  std::vector<Entry> entries;
  entries.reserve(lines.size());
  for (LexiconRow& row : split_lexicon_rows(lines, path.string())) {
    const int variant_number = take_variant_number(row.word);
    Entry entry{to_utf8(rules.fold_case_and_typography(decode_text(row.word))), variant_number,
                fmt::to_string(fmt::join(row.phones, " "))};
    if (entry.word.empty() || entry.phones.empty() ||
        std::ssize(entry.word) + std::ssize(entry.phones) >= longest_lexicon_entry_bytes) {
      throw TextFileError(
          path, row.line, "the line is not a word and its phones",
          fmt::format("write it like \"hello HH AH0 L OW1\", in under {} bytes", longest_lexicon_entry_bytes));
    }
    entries.push_back(std::move(entry));
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return std::tie(entry.word, entry.variant_number); });
  Lexicon::Entries first_entries;
  for (Entry& entry : entries)
    first_entries.try_emplace(first_entries.end(), std::move(entry.word), std::move(entry.phones));
  return Lexicon(first_entries);
}

}  // namespace sonant
