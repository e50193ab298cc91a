#include "data/tagged_conllu.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "io/spreadsheet.h"

namespace sonant {
namespace {

constexpr std::array<std::string_view, conllu_standard_column_count> standard_names{
    "ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"};

// The number by which the settings refer to each of `names`.
std::vector<Index> number_columns(const std::vector<std::string>& names) {
  std::vector<Index> numbers;
  Index last_number = conllu_standard_column_count;
  for (const std::string& name : names) {
    const auto standard = std::ranges::find(standard_names, name);
    numbers.push_back(standard == standard_names.end() ? ++last_number : standard - standard_names.begin() + 1);
  }
  return numbers;
}

}  // namespace

ConlluLayout::ConlluLayout(std::span<const TextLine> lines) {
  for (auto line = lines.begin(); line != lines.end() && line->text[0] == '#' && names_.empty(); ++line)
    names_ = parse_global_columns(line->text);
  is_plus_ = !names_.empty();
  if (!is_plus_) names_.assign(standard_names.begin(), standard_names.end());
}

Index ConlluLayout::find_column(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  return found == names_.end() ? 0 : found - names_.begin() + 1;
}

Index ConlluLayout::resolve_column(Index number) const {
  const std::vector<Index> numbers = number_columns(names_);
  const auto found = std::ranges::find(numbers, number);
  return found == numbers.end() ? 0 : found - numbers.begin() + 1;
}

ColumnSelection ConlluLayout::select_columns(TokenColumns requested) const {
  requested.word = 2;
  if (requested.label == 0) requested.label = conllu_upos_column;
  if (!is_plus_) return check_columns(requested, conllu_standard_column_count);

  std::vector<Index*> columns{&requested.word};
  if (requested.has_labels) columns.push_back(&requested.label);
  for (Index& input : requested.inputs) columns.push_back(&input);
  for (Index* column : columns) {
    const Index number = std::exchange(*column, resolve_column(*column));
    if (*column > 0) continue;
    std::vector<std::string> choices;
    for (const auto& [name, choice] : std::views::zip(names_, number_columns(names_)))
      choices.push_back(fmt::format("{} ({})", choice, name));
    return std::unexpected(Finding{
        .problem = "# global.columns lacks a column that the settings select",
        .found =
            fmt::format("no column {}{}", number,
                        number > conllu_standard_column_count ? "" : fmt::format(" ({})", standard_names[number - 1])),
        .fix = fmt::format("choose data.label_column and data.feature_columns among {}", fmt::join(choices, ", "))});
  }
  return check_columns(requested, std::ssize(names_));
}

bool is_conllu_id(std::string_view id) {
  return !id.empty() && id[0] >= '0' && id.find_first_not_of("0123456789-.") == id.npos;
}

bool looks_like_conllu(std::span<const TextLine> lines) {
  const auto first =
      std::ranges::find_if(lines, [](const TextLine& line) { return line.text[0] != '#' && !is_header(line.text); });
  if (first == lines.end()) return false;
  const std::vector<std::string_view> fields = split_at(first->text, '\t');
  return std::ssize(fields) == conllu_standard_column_count && is_conllu_id(fields[0]);
}

}  // namespace sonant
