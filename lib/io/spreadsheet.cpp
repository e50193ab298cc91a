#include "io/spreadsheet.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "core/log.h"
#include "io/csv_columns.h"

namespace sonant {
namespace {

constexpr std::pair<char, const char*> delimiters[] = {{';', "semicolons"}, {',', "commas"}};

// As letters_of gives them.
constexpr std::string_view column_names =
    "id utt uttid utterance utteranceid segment segmentid recording recordingid recid file filename filepath path wav "
    "wavpath audio audiopath text transcript transcription sentence pinyin speaker speakerid spk spkid start begin end "
    "word words token tokens form lemma pos postag upos xpos feats head deprel deps misc chunk chunktag ner nertag "
    "entity tag tags label labels pronunciation phones phonemes";

template <class Predicate>
bool holds_for_half(const std::vector<TextLine>& lines, Predicate holds) {
  return !lines.empty() && 2 * std::ranges::count_if(lines, holds, &TextLine::text) >= std::ssize(lines);
}

}  // namespace

// A word is often labelled with its own name, as in `path PATH`, but no two columns have one.
bool is_header(std::string_view line) {
  const std::vector<std::string_view> names = split_words(column_names), fields = split_words(line);
  std::set<std::string> seen;
  return fields.size() > 1 && std::ranges::all_of(fields, [&](std::string_view field) {
           const std::string name = letters_of(field);
           return std::ranges::count(names, name) > 0 && seen.insert(name).second;
         });
}

bool has_quoted_cells(const std::vector<TextLine>& lines) {
  bool needs_quotes = false, has_bare_cell = false;
  for (const TextLine& line : lines) {
    if (has_bare_cell && line.text.find('"') == line.text.npos) continue;
    for (const std::string_view cell : split_at(line.text, '\t')) {
      const std::optional<std::string> text = unquoted(cell);
      if (!text && cell.find('"') != cell.npos) return false;
      has_bare_cell |= !text && !cell.empty();
      needs_quotes |= text && text->find_first_of("\",;") != text->npos;
    }
  }
  return needs_quotes || !has_bare_cell;
}

void remove_quotes(std::vector<TextLine>& lines) {
  for (TextLine& line : lines) {
    std::string text;
    for (const std::string_view cell : split_at(line.text, '\t'))
      text += unquoted(cell).value_or(std::string(cell)) + '\t';
    line.text = text.erase(text.find_last_not_of(" \t") + 1);
  }
  std::erase_if(lines, [](const TextLine& line) { return line.text.empty(); });
}

void check_spaced_columns(const std::vector<TextLine>& lines, const std::string& file) {
  const auto reject = [&](const std::string& problem, const char* fix) {
    throw TextFileError(file, lines[0].number, problem, fix);
  };
  if (const std::optional<std::string> padding = padding_of(lines)) {
    reject("a spreadsheet has padded the rows with " + *padding,
           "go back to the original file, and open and save it with tabs as the only delimiter");
  }
  if (const std::optional<char> delimiter = detect_csv_delimiter(lines)) {
    reject(fmt::format("the columns are separated by {}", *delimiter == ',' ? "commas" : "semicolons"),
           "save it with tabs between them");
  }
}

std::optional<std::string> unquoted(std::string_view cell) {
  if (cell.size() < 2 || cell.front() != '"' || cell.back() != '"') return std::nullopt;
  cell = cell.substr(1, cell.size() - 2);
  std::string text;
  for (std::size_t place = 0; place < cell.size(); ++place) {
    text += cell[place];
    if (cell[place] == '"' && (++place == cell.size() || cell[place] != '"')) return std::nullopt;
  }
  return text;
}

std::string letters_of(std::string_view name) {
  std::string letters;
  for (const unsigned char byte : name)
    if (byte != ' ' && byte != '_' && byte != '-') letters += static_cast<char>(std::tolower(byte));
  return letters;
}

std::optional<std::string> padding_of(const std::vector<TextLine>& lines) {
  for (const auto& delimiter : delimiters) {
    const char mark = delimiter.first;
    const auto ends_in_empty_cell = [&](const TextLine& line) {
      return line.text.ends_with(std::string{mark, mark}) || line.text.ends_with(std::string{'.', mark});
    };
    if (holds_for_half(lines, [&](const std::string& text) { return text.ends_with(mark); }) &&
        std::ranges::any_of(lines, ends_in_empty_cell))
      return delimiter.second;
  }
  return std::nullopt;
}

void remove_code_fence(std::vector<TextLine>& lines) {
  if (lines.size() < 2 || !lines.front().text.starts_with("```") || lines.back().text != "```") return;
  lines.pop_back();
  lines.erase(lines.begin());
}

std::vector<TextLine> read_spaced_rows(const fs::path& path) {
  std::vector<TextLine> lines = read_lines(path);
  remove_code_fence(lines);
  if (has_quoted_cells(lines)) remove_quotes(lines);
  check_spaced_columns(lines, path);
  if (!lines.empty() && is_header(lines[0].text)) {
    log_info(fmt::format("{}: line {} is a header", path.string(), lines[0].number));
    lines.erase(lines.begin());
  }
  return lines;
}

}  // namespace sonant
