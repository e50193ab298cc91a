#include <fmt/core.h>

#include "data/audio_finder.h"
#include "data/split_source.h"

namespace sonant {
namespace {

bool is_pinyin_line(const TextLine& line) { return line.text[0] == '\t' || line.text[0] == ' '; }

// The first line that has pinyin below it or a digit in its id. The lines above it are titles.
std::vector<TextLine>::const_iterator find_first_row(const std::vector<TextLine>& lines) {
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (is_pinyin_line(*line)) return line == lines.begin() ? line : line - 1;
    if (split_words(line->text)[0].find_first_of("0123456789") != std::string_view::npos) return line;
  }
  return lines.begin();
}

// Returns `cells` up to their first tab, with a warning if there is more, such as a column of remarks.
std::string take_first_cell(std::string_view cells, const Utterance& utterance, Findings& findings) {
  cells = trimmed(cells);
  const std::string_view first = cells.substr(0, cells.find('\t'));
  if (first.size() < cells.size()) {
    findings.warning(utterance.finding(
        "the row has an extra column, which is not used", std::string(trimmed(cells.substr(first.size()))),
        "none is needed, unless it is part of the text or the pinyin: then remove the tab"));
  }
  return std::string(trimmed(first));
}

void check_pinyin_and_find_audio(const SplitSource& source, AudioFinder& finder, ListedUtterance& utterance) {
  if (utterance.pinyin.empty()) {
    source.reject(utterance, utterance.finding("the text has no line of pinyin", "",
                                               "put a tab and its syllables on the line below it"));
  }
  utterance.audio = finder.find(utterance.id);
  if (utterance.audio.empty())
    source.reject(utterance, finder.diagnose_missing_audio(utterance.id, utterance, source,
                                                           fmt::format("Wave/{}.wav", utterance.id)));
}

}  // namespace

UtteranceList read_baker_rows(const SplitSource& source) {
  const std::vector<TextLine> lines = source.lines_of(source.path).value_or(std::vector<TextLine>());
  const std::string file = source.name_of(source.path);
  UtteranceList utterances;
  const auto first_row = find_first_row(lines);
  for (auto line = lines.begin(); line != first_row; ++line) source.warn_of_title(line->number, line->text);
  for (auto line = first_row; line != lines.end(); ++line) {
    ListedUtterance utterance{{.file = file, .line = line->number}};
    if (is_pinyin_line(*line)) {
      source.findings.error(utterance.finding("a line of pinyin follows no text", "",
                                              "put the id, a tab and the characters on the line above it"));
      continue;
    }
    utterance.id = split_words(line->text)[0];
    utterance.text =
        take_first_cell(std::string_view(line->text).substr(utterance.id.size()), utterance, source.findings);
    if (line + 1 != lines.end() && is_pinyin_line(line[1]))
      utterance.pinyin = take_first_cell((++line)->text, utterance, source.findings);
    source.expect_safe_id(utterance);
    if (!utterance.fault) source.expect_text(utterance);
    utterances.push_back(std::move(utterance));
  }
  return utterances;
}

UtteranceList read_baker_split(const SplitSource& source) {
  UtteranceList utterances = read_baker_rows(source);
  AudioFinder finder({source.root / "Wave", source.root / "wavs", source.root});
  for (ListedUtterance& utterance : utterances) {
    if (!utterance.fault) check_pinyin_and_find_audio(source, finder, utterance);
  }
  return utterances;
}

}  // namespace sonant
