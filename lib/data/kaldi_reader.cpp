#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "data/audio_finder.h"
#include "data/split_source.h"

namespace sonant {
namespace {

// A Kaldi file: each line is an id and a value.
class KeyedFile {
 public:
  struct Entry {
    std::string id, value;
    Index line = 0;
    bool is_used = false;
  };

  static std::optional<KeyedFile> read(const SplitSource& source, const char* name) {
    const std::optional<std::vector<TextLine>> lines = source.lines_of(source.path / name);
    if (!lines) return std::nullopt;
    KeyedFile file;
    file.name_ = source.name_of(source.path / name);
    for (const TextLine& line : *lines) {
      const std::string_view text = trimmed(line.text), id = text.substr(0, text.find_first_of(" \t"));
      Entry entry{std::string(id), std::string(trimmed(text.substr(id.size()))), line.number};
      if (const auto [place, is_new] = file.places_.try_emplace(entry.id, file.entries_.size()); is_new) {
        file.entries_.push_back(std::move(entry));
      } else {
        source.findings.error(file.where(entry).finding(
            "the id is used twice", fmt::format("also on line {}", file.entries_[place->second].line),
            "give each row an id of its own, or remove one"));
      }
    }
    return file;
  }

  const std::string& name() const { return name_; }
  const std::vector<Entry>& entries() const { return entries_; }
  Utterance where(const Entry& entry) const { return {.id = entry.id, .file = name_, .line = entry.line}; }

  // Null, after rejecting `user`, if the id is not here.
  const Entry* use(const std::string& id, ListedUtterance& user, const SplitSource& source) {
    if (const auto place = places_.find(id); place != places_.end()) {
      entries_[place->second].is_used = true;
      return &entries_[place->second];
    }
    source.reject(user, user.finding("an id is missing from " + fs::path(name_).filename().string(),
                                     id == user.id ? "" : id, fmt::format("add it to {}, or remove this row", name_)));
    return nullptr;
  }

 private:
  std::string name_;
  std::vector<Entry> entries_;
  std::unordered_map<std::string, std::size_t> places_;
};

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

// A value of wav.scp that is not a command: FILE, or ARCHIVE:OFFSET.
struct RecordingName {
  explicit RecordingName(std::string_view value) : path(value) {
    const std::size_t colon = value.rfind(':');
    if (colon == value.npos) return;
    const std::optional<Index> offset = parse_number<Index>(value.substr(colon + 1));
    if (!offset || *offset < 0) return;
    path = value.substr(0, colon);
    archive_offset = offset;
  }

  std::string_view path;
  std::optional<Index> archive_offset;
};

struct FoundRecording {
  fs::path path;
  std::optional<Index> archive_offset;
  std::optional<Finding> fault;
};

bool is_command(const KeyedFile::Entry& entry) { return entry.value.ends_with('|'); }

// By recording id. An error is reported once, however many segments the recording has.
std::unordered_map<std::string, FoundRecording> find_recordings(const SplitSource& source,
                                                                const KeyedFile& recordings) {
  // Kaldi opens a relative path from the working directory.
  AudioFinder finder({source.root, source.path}, fs::current_path());
  std::vector<std::string_view> paths;
  for (const KeyedFile::Entry& entry : recordings.entries())
    if (!is_command(entry)) paths.push_back(RecordingName(entry.value).path);
  const std::size_t prefix_size = finder.find_placeholder_prefix(paths, source, recordings.name()).size();

  std::unordered_map<std::string, FoundRecording> found;
  for (const KeyedFile::Entry& entry : recordings.entries()) {
    auto& [path, archive_offset, fault] = found[entry.id];
    if (is_command(entry)) {
      fault = recordings.where(entry).finding("the entry is a command, and a corpus never runs one", entry.value,
                                              "save its output as a file, and list that");
    } else {
      const RecordingName name(entry.value);
      const std::string listed_path(name.path.substr(prefix_size));
      path = finder.find_path(listed_path);
      archive_offset = name.archive_offset;
      if (path.empty()) {
        fault = finder.diagnose_missing_audio(
            listed_path, recordings.where(entry), source,
            fmt::format("{}{}, under data.root, beside wav.scp or in the working directory",
                        archive_offset ? "the archive " : "", listed_path));
      }
    }
    if (fault) source.findings.error(*fault);
  }
  return found;
}

// Sets the utterance's times and channel, and returns its recording's id; empty after a diagnostic.
std::string apply_segment(KeyedFile& segments, ListedUtterance& utterance, const SplitSource& source) {
  const KeyedFile::Entry* segment = segments.use(utterance.id, utterance, source);
  if (segment == nullptr) return {};
  if (const std::vector<std::string_view> fields = split_words(segment->value);
      fields.size() == 3 || fields.size() == 4) {
    const std::optional<double> start = parse_number<double>(fields[1]), end = parse_number<double>(fields[2]);
    const std::optional<Index> channel = fields.size() == 4 ? parse_number<Index>(fields[3]) : std::nullopt;
    const bool has_valid_channel = fields.size() == 3 || (channel && *channel >= 0);
    if (start && end && *start >= 0 && (*end > *start || *end == -1) && has_valid_channel) {
      utterance.start = start;
      if (*end != -1) utterance.end = end;
      utterance.channel = channel;
      return std::string(fields[0]);
    }
  }
  source.reject(utterance,
                segments.where(*segment).finding(
                    "the segment is not a stretch of a recording", segment->value,
                    "write the utterance, the recording, the start, a later end and optionally a channel from "
                    "0; times are seconds such as 1.25, and an end of -1 is the recording's"));
  return {};
}

// Warns of the audio that no row of `text` uses.
void warn_of_unused_audio(const KeyedFile& recordings, const std::optional<KeyedFile>& segments, Findings& findings) {
  const KeyedFile& utterances = segments ? *segments : recordings;
  for (const KeyedFile::Entry& entry : utterances.entries()) {
    if (!entry.is_used)
      findings.warning(
          utterances.where(entry).finding("the audio has no text, and is left out", "", "add its id to text"));
  }
  if (!segments) return;
  std::unordered_set<std::string_view> segmented;
  for (const KeyedFile::Entry& entry : segments->entries())
    if (!entry.value.empty()) segmented.insert(split_words(entry.value)[0]);
  for (const KeyedFile::Entry& entry : recordings.entries()) {
    if (!segmented.contains(entry.id))
      findings.warning(recordings.where(entry).finding("the recording has no segment, and is left out", "",
                                                       "add a row for it to segments"));
  }
}

}  // namespace

UtteranceList read_kaldi_split(const SplitSource& source) {
  Findings& findings = source.findings;
  std::optional<KeyedFile> recordings = KeyedFile::read(source, "wav.scp"), texts = KeyedFile::read(source, "text");
  const bool has_segments = fs::exists(source.path / "segments"), has_speakers = fs::exists(source.path / "utt2spk");
  std::optional<KeyedFile> segments = has_segments ? KeyedFile::read(source, "segments") : std::nullopt;
  std::optional<KeyedFile> speakers = has_speakers ? KeyedFile::read(source, "utt2spk") : std::nullopt;
  if (!recordings || !texts || has_segments != segments.has_value() || has_speakers != speakers.has_value()) return {};

  const std::unordered_map<std::string, FoundRecording> found = find_recordings(source, *recordings);
  UtteranceList utterances;
  for (const KeyedFile::Entry& entry : texts->entries()) {
    ListedUtterance utterance{texts->where(entry)};
    utterance.text = entry.value;
    const std::string recording = segments ? apply_segment(*segments, utterance, source) : utterance.id;
    if (!recording.empty() && recordings->use(recording, utterance, source) != nullptr) {
      utterance.audio = found.at(recording).path;
      utterance.archive_offset = found.at(recording).archive_offset;
      utterance.fault = found.at(recording).fault;
    }
    const KeyedFile::Entry* speaker = speakers ? speakers->use(utterance.id, utterance, source) : nullptr;
    if (speaker != nullptr) utterance.speaker = speaker->value;
    if (speaker != nullptr && speaker->value.empty()) {
      source.reject(utterance,
                    speakers->where(*speaker).finding("the utterance has no speaker", "", "name one after its id"));
    }
    source.expect_safe_id(utterance);
    source.expect_text(utterance);
    utterances.push_back(std::move(utterance));
  }
  warn_of_unused_audio(*recordings, segments, findings);
  return utterances;
}

}  // namespace sonant
