#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "audio/audio_file.h"
#include "core/log.h"
#include "core/quoting.h"
#include "core/wording.h"
#include "data/audio_finder.h"
#include "data/column_choice.h"
#include "data/column_content.h"

namespace sonant {
namespace {

class DelimitedReader {
 public:
  explicit DelimitedReader(const SplitSource& source)
      : source_(source),
        file_(source.name_of(source.path)),
        has_paths_(source.settings.format == CorpusFormat::filelist),
        finder_(get_audio_directories()) {}

  UtteranceList read(const Table& table) {
    const RecordingTest is_recording = [this](std::string_view field) {
      return !field.empty() && !find_audio(std::string(field)).empty();
    };
    const TableSections sections = find_sections(table.rows, is_recording);
    for (const Row& title : sections.titles) source_.warn_of_title(title.line, title.fields[0]);
    if (sections.data.empty()) return {};
    const std::optional<ColumnChoice> columns = choose_columns(source_, sections, table.delimiter, is_recording);
    if (!columns) return {};
    log_columns(sections, *columns);

    std::vector<const Row*> rows;
    std::vector<std::string_view> names;
    for (const Row& row : sections.data) {
      // Lists that were concatenated have a header each.
      if (sections.header != nullptr && row.fields == sections.header->fields) {
        log_info(fmt::format("{}: line {} repeats the header", escape_control_characters(file_), row.line));
        continue;
      }
      rows.push_back(&row);
      names.push_back(row.column(columns->audio));
    }
    const std::size_t prefix_size = finder_.find_placeholder_prefix(names, source_, file_).size();

    UtteranceList utterances;
    utterances.reserve(rows.size());
    for (const auto [row, name] : std::views::zip(rows, names))
      utterances.push_back(read_row(*row, std::string(name.substr(prefix_size)), *columns));
    return utterances;
  }

 private:
  std::vector<fs::path> get_audio_directories() const {
    const fs::path &root = source_.root, beside = source_.path.parent_path();
    if (has_paths_) return {root, beside, root / "wavs"};
    return {beside / "wavs", root / "wavs", root / "wav", root / "audio", beside, root};
  }

  fs::path find_audio(const std::string& name) { return has_paths_ ? finder_.find_path(name) : finder_.find(name); }

  void log_columns(const TableSections& sections, const ColumnChoice& columns) const {
    std::string text = fmt::format("the text is column {} of {}", columns.text, columns.count);
    if (columns.audio != 1) text += fmt::format(", the recording is column {}", columns.audio);
    if (columns.speaker > 0) text += fmt::format(", the speaker is column {}", columns.speaker);
    if (sections.header != nullptr) text += fmt::format(", and line {} is a header", sections.header->line);
    std::vector<Index> unused;
    for (Index column = 1; column <= columns.count; ++column) {
      const bool is_used =
          std::ranges::contains(std::array{columns.audio, columns.text, columns.raw_text, columns.speaker}, column);
      if (!is_used && !is_empty_column(sections.data, column)) unused.push_back(column);
    }
    if (!unused.empty())
      text += fmt::format("; unused: column{} {}", unused.size() > 1 ? "s" : "", fmt::join(unused, ", "));
    log_info(fmt::format("{}: {}", escape_control_characters(file_), text));
  }

  ListedUtterance read_row(const Row& row, const std::string& name, const ColumnChoice& columns) {
    ListedUtterance utterance{{.audio = find_audio(name),
                               .text = std::string(row.column(columns.text)),
                               .speaker = std::string(row.column(columns.speaker)),
                               .file = file_,
                               .line = row.line}};
    has_found_audio_ |= !utterance.audio.empty();
    if (utterance.text.empty()) utterance.text = row.column(columns.raw_text);
    // A list's paths may lead anywhere. A name that leads out of the audio's directory is rejected as an id.
    const bool leads_out = !has_paths_ && (name.starts_with('/') || name.contains("../"));
    utterance.id = leads_out ? name : recording_stem(name, utterance.audio);
    if (name.empty()) {
      source_.reject(
          utterance,
          utterance.finding(
              "the row names no recording", "",
              fmt::format("name one in column {}, or remove the row if it is a note or gives units", columns.audio)));
      return utterance;
    }
    source_.expect_safe_id(utterance);
    if (!utterance.fault) check_columns(row, columns, utterance);
    if (utterance.fault) return utterance;
    source_.expect_text(utterance);
    if (utterance.audio.empty()) reject_missing_audio(name, utterance);
    return utterance;
  }

  void reject_missing_audio(const std::string& name, ListedUtterance& utterance) {
    Finding diagnostic =
        finder_.diagnose_missing_audio(name, utterance, source_,
                                       has_paths_ ? name + ", under data.root or beside the list"
                                                  : fmt::format("wavs/{}.wav, or another kind of audio", utterance.id));
    if (!has_found_audio_ && diagnostic.found.empty() && !has_audio_extension(name))
      diagnostic.fix += "; if the row is a title or a header, remove it or name its columns `id` and `text`";
    source_.reject(utterance, std::move(diagnostic));
    // Its directory still tells it from recordings of the same name, whose ids must not depend on the file existing.
    utterance.audio = (get_audio_directories()[0] / name).lexically_normal();
  }

  void check_columns(const Row& row, const ColumnChoice& columns, ListedUtterance& utterance) const {
    const Index width = row.get_filled_width();
    const bool repeats_text = width == 3 && row.fields[1] == row.fields[2];
    if (width > columns.count && !repeats_text) {
      source_.reject(utterance, utterance.finding("the row has more columns than the others",
                                                  fmt::format("{}, not {}", counted(width, "column"), columns.count),
                                                  "take the delimiter out of its text, or put the text in quotes"));
    } else if (is_spreadsheet_error(utterance.text) || is_spreadsheet_error(utterance.speaker)) {
      source_.reject(utterance,
                     utterance.finding("a cell contains a spreadsheet's error value",
                                       is_spreadsheet_error(utterance.text) ? utterance.text : utterance.speaker,
                                       "restore its value, and format the column as text before saving"));
    } else if (columns.speaker > 0 && utterance.speaker.empty() && !utterance.text.empty()) {
      source_.reject(utterance,
                     utterance.finding("the utterance has no speaker", "",
                                       fmt::format("name one in column {}, or remove that column", columns.speaker)));
    }
  }

  const SplitSource& source_;
  std::string file_;
  bool has_paths_;
  AudioFinder finder_;
  bool has_found_audio_ = false;
};

}  // namespace

UtteranceList read_delimited_split(const SplitSource& source) {
  const std::optional<Table> table = read_table(source);
  return table ? DelimitedReader(source).read(*table) : UtteranceList();
}

}  // namespace sonant
