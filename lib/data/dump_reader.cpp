#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/wording.h"
#include "data/dump_mapper.h"
#include "data/split_source.h"

namespace sonant {
namespace {

struct ArrayKind {
  const char *folder, *suffix;
  fs::path DumpFiles::* file;
};
constexpr ArrayKind array_kinds[] = {{"ids", "-ids.npy", &DumpFiles::ids},
                                     {"raw-feats", "-raw-feats.npy", &DumpFiles::raw_feats},
                                     {"norm-feats", "-norm-feats.npy", &DumpFiles::norm_feats},
                                     {"wavs", "-wave.npy", &DumpFiles::wave},
                                     {"durations", "-durations.npy", &DumpFiles::durations}};

// By their names without `suffix`. Hidden files are passed over.
std::map<std::string, fs::path> files_ending_in(const fs::path& folder, std::string_view suffix) {
  std::map<std::string, fs::path> files;
  if (!fs::is_directory(folder)) return files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.ends_with(suffix) && !name.starts_with('.'))
      files.emplace(name.substr(0, name.size() - suffix.size()), entry.path());
  }
  return files;
}

void read_mapper(const fs::path& root, DumpDescription& dump, Findings& findings) {
  const std::map<std::string, fs::path> mappers = files_ending_in(root, "_mapper.json");
  if (mappers.size() != 1) {
    return findings.fatal({.file = root,
                           .problem = "the dump needs one mapper",
                           .found = counted(std::ssize(mappers), "file") + " named *_mapper.json",
                           .fix = "keep the one that was written with this dump, such as ljspeech_mapper.json"});
  }
  read_dump_mapper(mappers.begin()->second, dump, findings);
}

// A dump of several speakers begins each id with one's name and an underscore.
void name_speakers(std::vector<Utterance>& split, const std::vector<std::string>& speakers, Findings& findings) {
  if (speakers.empty()) return;
  for (Utterance& utterance : split)
    utterance.speaker = speakers.size() == 1 ? speakers[0] : utterance.id.substr(0, utterance.id.find('_'));
  std::erase_if(split, [&](const Utterance& utterance) {
    if (std::ranges::find(speakers, utterance.speaker) != speakers.end()) return false;
    findings.error(utterance.finding("the id does not begin with a speaker of the mapper", utterance.speaker,
                                     "name its files <speaker>_<utterance>, with a name from speakers_map"));
    return true;
  });
}

}  // namespace

UtteranceList read_dump_split(const SplitSource& source) {
  std::map<std::string, DumpFiles> items;
  std::vector<const ArrayKind*> needed;  // what any id has, all must have; durations come later, and may be partial
  for (const ArrayKind& kind : array_kinds) {
    const std::map<std::string, fs::path> files = files_ending_in(source.path / kind.folder, kind.suffix);
    const bool is_optional = kind.file == &DumpFiles::durations;
    for (const auto& [id, file] : files) {
      if (!is_optional || items.contains(id)) {
        items[id].*kind.file = file;
      } else {
        source.findings.warning({.file = source.name_of(file),
                                 .problem = "the durations belong to no id of the split, and are not used",
                                 .fix = "remove the file, or move it to its id's split"});
      }
    }
    if (!files.empty() && !is_optional) needed.push_back(&kind);
  }
  const auto has = [&](fs::path DumpFiles::* file) { return std::ranges::count(needed, file, &ArrayKind::file) > 0; };
  if (!has(&DumpFiles::ids) || !(has(&DumpFiles::raw_feats) || has(&DumpFiles::norm_feats))) {
    source.findings.fatal(
        {.file = source.name_of(source.path),
         .problem = "the split lacks token ids or mels",
         .expected = "ids/ID-ids.npy, with raw-feats/ID-raw-feats.npy or norm-feats/ID-norm-feats.npy",
         .fix = preprocess_again});
    return {};
  }

  const std::string folder = source.name_of(source.path);
  UtteranceList utterances;
  for (const auto& [id, files] : items) {
    ListedUtterance utterance{{.id = id, .dump = files, .file = folder}};
    source.expect_safe_id(utterance);
    for (const ArrayKind* kind : needed) {
      if (!(files.*kind->file).empty()) continue;
      Finding finding = utterance.finding("a file of the id is missing", "", preprocess_again);
      finding.expected = fmt::format("{}/{}{}", kind->folder, id, kind->suffix);
      source.reject(utterance, std::move(finding));
    }
    utterances.push_back(std::move(utterance));
  }
  return utterances;
}

void describe_dump(const fs::path& root, TranscribedCorpus& corpus, Findings& findings) {
  DumpDescription& dump = corpus.dump.emplace();
  read_mapper(root, dump, findings);
  bool needs_stats = false;
  for (std::vector<Utterance>* split : {&corpus.train, &corpus.valid, &corpus.test}) {
    name_speakers(*split, dump.speakers, findings);
    needs_stats |= !split->empty() && split->front().dump->raw_feats.empty();
  }
  if (fs::exists(root / "stats.npy")) {
    dump.stats = root / "stats.npy";
  } else if (needs_stats) {
    findings.fatal({.file = "stats.npy",
                    .problem = "the file is missing, and norm-feats cannot be undone without it",
                    .fix = preprocess_again});
  }
}

}  // namespace sonant
