#include "data/corpus_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "io/text_file.h"

namespace sonant {
namespace {

struct Layout {
  CorpusFormat format;
  const char *name, *description;
  const char* marker;                           // what a split's folder holds; empty if a split is a file
  std::array<std::string_view, 3> usual_names;  // of each split, between spaces
};

// The more distinctive come first.
constexpr Layout layouts[] = {
    {CorpusFormat::baker, "baker", "the Baker corpus", "", {"ProsodyLabeling/000001-010000.txt 000001-010000.txt"}},
    {CorpusFormat::dump, "dump", "a TensorFlowTTS dump", "ids", {"train", "valid", "test"}},
    {CorpusFormat::kaldi, "kaldi", "a Kaldi corpus", "wav.scp", {"train .", "valid dev", "test"}},
    {CorpusFormat::ljspeech, "ljspeech", "a corpus in LJSpeech's layout", "", {"metadata.csv"}},
    {CorpusFormat::filelist,
     "filelist",
     "a corpus of file lists",
     "",
     {"train.txt filelist.txt", "valid.txt val.txt", "test.txt"}},
    {CorpusFormat::audio, "audio", "a folder of audio", ".", {".", "valid val dev", "test"}}};
constexpr auto transcribed_layouts = std::span(layouts).first<std::size(layouts) - 1>();

constexpr const char* split_keys[] = {"data.train", "data.valid", "data.test"};

bool is_split(const Layout& layout, const fs::path& path) {
  std::error_code unreachable;
  return *layout.marker == 0 ? fs::is_regular_file(path, unreachable) : fs::exists(path / layout.marker, unreachable);
}

fs::path usual_split(const Layout& layout, const fs::path& root, std::size_t split) {
  for (const std::string_view name : split_words(layout.usual_names[split]))
    if (is_split(layout, root / name)) return name == "." ? root : root / name;
  return {};
}

// Null unless the folder has the training split of another format, and none of this one's.
const Layout* other_layout(const Layout& layout, const fs::path& root) {
  if (!usual_split(layout, root, 0).empty()) return nullptr;
  const auto other = std::ranges::find_if(
      transcribed_layouts, [&](const Layout& candidate) { return !usual_split(candidate, root, 0).empty(); });
  return other == transcribed_layouts.end() ? nullptr : &*other;
}

Finding wrong_format(const Layout& layout, const Layout& other, const fs::path& root, const CorpusRequest& request) {
  const fs::path split = usual_split(other, root, 0);
  const bool is_mandarin = other.format == CorpusFormat::baker || fs::exists(root / "baker_mapper.json");
  return {.file = root,
          .problem = fmt::format("the folder looks like {}, but data.format is {}", other.description, layout.name),
          .found = (*other.marker == 0 ? split : split / other.marker).lexically_relative(root),
          .fix = fmt::format("give data.format={}{}", other.name,
                             request.format_advice ? "; " + request.format_advice(is_mandarin) : "")};
}

Finding missing_split(const Layout& layout, const fs::path& root, std::size_t split, const std::string& given) {
  const std::string name = given.empty() ? std::string(split_words(layout.usual_names[split])[0]) : given;
  return {
      .file = root / name,
      .problem = "the split is missing",
      .expected = *layout.marker == 0                    ? "a file"
                  : layout.format == CorpusFormat::audio ? "a folder"
                                                         : fmt::format("a folder with {} in it", layout.marker),
      .fix = fmt::format("set {} to its name under data.root, or correct data.root or data.format", split_keys[split])};
}

}  // namespace

std::vector<std::pair<std::string, CorpusFormat>> corpus_format_names(bool needs_transcripts) {
  std::vector<std::pair<std::string, CorpusFormat>> names;
  for (const Layout& layout : transcribed_layouts) names.emplace_back(layout.name, layout.format);
  if (!needs_transcripts)
    names.insert(names.end(), {{"audio", CorpusFormat::audio}, {"auto", CorpusFormat::automatic}});
  std::ranges::sort(names, {}, &std::pair<std::string, CorpusFormat>::second);
  return names;
}

CorpusSettings with_known_format(CorpusSettings settings, const fs::path& root) {
  if (settings.format != CorpusFormat::automatic) return settings;
  const auto found = std::ranges::find_if(transcribed_layouts, [&](const Layout& layout) {
    const fs::path usual = usual_split(layout, root, 0), given = root / settings.train;
    if (settings.train.empty()) return !usual.empty();
    return layout.format == CorpusFormat::baker ? usual == given : is_split(layout, given);
  });
  settings.format = found == transcribed_layouts.end() ? CorpusFormat::audio : found->format;
  return settings;
}

std::string_view get_split_marker(CorpusFormat format) {
  return std::ranges::find(layouts, format, &Layout::format)->marker;
}

std::size_t sole_split(WantedSplits wanted, const std::array<fs::path, 3>& paths) {
  return wanted == WantedSplits::test || (wanted == WantedSplits::test_or_valid && !paths[2].empty()) ? 2 : 1;
}

std::array<fs::path, 3> locate_splits(const fs::path& root, const CorpusSettings& settings,
                                      const CorpusRequest& request, Findings& findings) {
  if (std::error_code unreachable; !fs::is_directory(root, unreachable)) {
    findings.fatal({.file = root, .problem = "data.root is not a folder", .fix = "set it to the corpus's folder"});
    return {};
  }
  const Layout& layout = *std::ranges::find(layouts, settings.format, &Layout::format);
  const std::array<std::string, 3> given{settings.train, settings.valid, settings.test};
  std::array<fs::path, 3> paths;
  for (std::size_t split = 0; split < paths.size(); ++split) {
    if (!given[split].empty()) paths[split] = (root / given[split]).lexically_normal();
    if (!given[split].empty() || !settings.train.empty()) continue;
    // A usual split that the settings put to another use, as with data.valid=test, is not read twice.
    const fs::path usual = usual_split(layout, root, split);
    if (split == 0 || std::ranges::find(given, usual.filename().string()) == given.end()) paths[split] = usual;
  }

  const Layout* other = other_layout(layout, root);
  const bool has_training = !paths[0].empty() && is_split(layout, paths[0]);
  const bool names_bakers_file =
      other != nullptr && other->format == CorpusFormat::baker && paths[0] == usual_split(*other, root, 0);
  if (other != nullptr && (!has_training || names_bakers_file)) {
    findings.fatal(wrong_format(layout, *other, root, request));
    return {};
  }
  const std::size_t sole = sole_split(request.wanted, paths);
  bool is_complete = true;
  for (std::size_t split = 0; split < paths.size(); ++split) {
    if (paths[split].empty() ? split > 0 : is_split(layout, paths[split])) continue;
    if (request.wanted != WantedSplits::all && split != (paths[sole].empty() ? 0 : sole)) {
      paths[split].clear();
      continue;
    }
    findings.fatal(missing_split(layout, root, split, given[split]));
    is_complete = false;
  }
  return is_complete ? paths : std::array<fs::path, 3>();
}

}  // namespace sonant
