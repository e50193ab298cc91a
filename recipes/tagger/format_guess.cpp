#include "tagger/format_guess.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "core/wording.h"
#include "io/csv_columns.h"
#include "io/spreadsheet.h"
#include "text/tokens.h"
#include "text/unicode.h"

namespace sonant::tagger {
namespace {

// Such as NNP, B-NP or a mark.
bool could_be_a_tag(std::string_view field) {
  return std::ranges::all_of(field, [](unsigned char byte) { return byte < 0x80 && (byte < 'a' || byte > 'z'); });
}

// Such as `Rome NNP B-NP`, but neither `Hello .` nor `HELLO WORLD`.
bool is_word_with_tags(const std::vector<std::string_view>& fields) {
  const auto starts_with_capital = [](std::string_view field) { return field[0] >= 'A' && field[0] <= 'Z'; };
  return !could_be_a_tag(fields[0]) && std::all_of(fields.begin() + 1, fields.end(), could_be_a_tag) &&
         std::any_of(fields.begin() + 1, fields.end(), starts_with_capital);
}

// Whether the lines are rows such as `Rome,B-LOC`, and not sentences that have a comma after their first word.
bool is_csv_with_tags(std::vector<TextLine> lines, char delimiter, const TagSet& tags) {
  convert_csv_to_tabs(lines, delimiter);
  const auto ends_with_tag = [&](const TextLine& line) {
    const std::vector<std::string_view> cells = split_at(line.text, '\t');
    const std::string last(trimmed(cells.back()));
    return cells.size() > 1 && !last.empty() && !last.contains(' ') &&
           (tags.find(last) || last == "_" || is_word_with_tags({"word", last}));
  };
  return ColumnLayout(lines, true).has_header() || 2 * std::ranges::count_if(lines, ends_with_tag) > std::ssize(lines);
}

}  // namespace

std::string guess_format(std::vector<TextLine> lines, const std::string& name, const Tagger& tagger) {
  const TaggedCorpusSettings& trained = tagger.settings().corpus;
  const bool detects_layout = trained.columns.detects_layout;
  const std::optional<char> csv_delimiter = detects_layout ? detect_csv_delimiter(lines) : std::nullopt;
  if (csv_delimiter && is_csv_with_tags(lines, *csv_delimiter, tagger.model().tags)) return "columns";
  if (detects_layout && has_quoted_cells(lines)) remove_quotes(lines);
  if (looks_like_conllu(lines)) return "conllu";
  if (const ConlluLayout conllu(lines); conllu.is_plus())
    return trained.format == TaggedFormat::conllu ? "conllu" : "columns";
  if (trained.input_count() > 0) return "columns";
  const ColumnLayout layout(lines, detects_layout);
  if (layout.has_header() && layout.share >= 0.9 && lines.size() > 1) return "columns";
  if (detects_layout) std::erase_if(lines, [&](const TextLine& line) { return layout.is_comment(line); });
  Index labelled = 0, tagged = 0, words_with_tags = 0, single_tokens = 0, with_phrases = 0, sentences = 0,
        previous = -1;
  for (const TextLine& line : lines) {
    const std::vector<std::string_view> words = split_words(line.text);
    const std::string last(words.back());
    // Some tag sets name punctuation after itself, and text ends in punctuation.
    labelled += words.size() > 1 && tagger.model().tags.find(last) && is_letter(static_cast<unsigned char>(last[0]));
    tagged += std::all_of(words.begin() + 1, words.end(), could_be_a_tag);
    words_with_tags += is_word_with_tags(words);
    single_tokens += words.size() == 1 && split_tokens(last).size() == 1;
    with_phrases += words.size() > split_at(line.text, '\t').size() + 1;
    sentences += line.number > std::exchange(previous, line.number) + 1;
  }
  const auto most = [&](Index count) { return 2 * count > std::ssize(lines); };
  if (most(labelled) || (layout.has_tabs && !most(with_phrases))) return "columns";
  if (!layout.has_tabs) {
    if (layout.share < 0.9 || std::ssize(lines) < 2 * sentences) return "text";
    if (layout.width == 1) return most(single_tokens) ? "columns" : "text";
    if (layout.has_id_column() && layout.width <= 3) return "columns";
    if (sentences < 2) return most(tagged) && 3 * words_with_tags > std::ssize(lines) ? "columns" : "text";
    if (most(tagged)) return "columns";
  }
  throw UsageError(fmt::format("{} could hold sentences or {}; give --format text or --format columns", name,
                               counted(layout.width, "column")));
}

}  // namespace sonant::tagger
