#include "deepxi/score_pairing.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <utility>

#include "core/error.h"
#include "core/examples.h"
#include "core/log.h"
#include "core/wording.h"
#include "data/input_files.h"
#include "data/output_lock.h"

namespace sonant::deepxi {
namespace {

using Directories = std::vector<std::string>;

struct ListedFile {
  fs::path path;
  std::string stem;
  Directories directories;  // below the directory that was searched
};

using FilesByKey = std::map<std::string, std::vector<const ListedFile*>>;

// Omits `other_directory` if it is nested in `directory`, since its files would be scored against themselves.
std::vector<ListedFile> list_files(const fs::path& directory, const fs::path& other_directory) {
  const bool is_nested = is_within(other_directory, directory) && !fs::equivalent(other_directory, directory);
  std::vector<ListedFile> files;
  for (const fs::path& path : expand_audio_inputs({directory})) {
    if (is_nested && is_within(path.parent_path(), other_directory)) continue;
    const fs::path parent = path.lexically_relative(directory).parent_path();
    files.push_back({path, path.stem(), {parent.begin(), parent.end()}});
  }
  if (files.empty()) {
    throw UsageError(fmt::format("{} contains no audio file outside {}; check the directories' names",
                                 directory.string(), other_directory.string()));
  }
  return files;
}

// `directories` without `removed`, or nothing unless it contains all of them in their order.
std::optional<Directories> subtract_directories(const Directories& directories, const Directories& removed) {
  Directories rest;
  auto next = removed.begin();
  for (const std::string& directory : directories) {
    if (next != removed.end() && *next == directory) {
      ++next;
    } else {
      rest.push_back(directory);
    }
  }
  return next == removed.end() ? std::optional(rest) : std::nullopt;
}

// Of the references with `key`, those whose subdirectories best match those of `processed`.
std::vector<const ListedFile*> find_closest(const FilesByKey& references, const std::string& key,
                                            const ListedFile& processed) {
  const auto candidates = references.find(key);
  if (candidates == references.end()) return {};
  std::map<Index, std::vector<const ListedFile*>> by_distance;
  for (const ListedFile* clean : candidates->second) {
    if (const auto extra = subtract_directories(processed.directories, clean->directories)) {
      by_distance[2 * std::ssize(*extra)].push_back(clean);
    } else if (subtract_directories(clean->directories, processed.directories)) {
      by_distance[1].push_back(clean);  // the processed files were flattened
    }
  }
  return by_distance.empty() ? std::vector<const ListedFile*>() : by_distance.begin()->second;
}

std::vector<const ListedFile*> find_references(const FilesByKey& by_stem, const FilesByKey& by_file_id,
                                               const ListedFile& processed) {
  const std::string& stem = processed.stem;
  for (std::size_t end = stem.size(); end != std::string::npos && end > 0; end = stem.rfind('_', end - 1)) {
    if (auto references = find_closest(by_stem, stem.substr(0, end), processed); !references.empty()) return references;
  }
  return find_closest(by_file_id, find_file_id(stem), processed);
}

}  // namespace

std::vector<FilePair> pair_directories(const fs::path& clean_directory, const fs::path& processed_directory) {
  const std::vector<ListedFile> clean_files = list_files(clean_directory, processed_directory);
  FilesByKey by_stem, by_file_id;
  std::set<const ListedFile*> unused;
  for (const ListedFile& file : clean_files) {
    by_stem[file.stem].push_back(&file);
    if (const std::string id = find_file_id(file.stem); !id.empty()) by_file_id[id].push_back(&file);
    unused.insert(&file);
  }

  std::vector<FilePair> pairs;
  for (const ListedFile& processed : list_files(processed_directory, clean_directory)) {
    const std::vector<const ListedFile*> references = find_references(by_stem, by_file_id, processed);
    FilePair& pair = pairs.emplace_back(FilePair{.processed = processed.path});
    if (references.empty()) {
      pair.error = fmt::format(
          "{}: no file in {} has its name, or a part of it that ends before an underscore; add its reference, or "
          "remove it",
          processed.path.string(), clean_directory.string());
    } else if (references.size() > 1) {
      pair.error = fmt::format("{}: both {} and {} could be its reference; rename one", processed.path.string(),
                               references.front()->path.string(), references.back()->path.string());
    } else {
      const ListedFile& clean = *references.front();
      unused.erase(&clean);
      pair.clean = clean.path;
      pair.noise = parse_noise_condition(processed.stem, clean.stem);
      for (const std::string& directory :
           subtract_directories(processed.directories, clean.directories).value_or(Directories()))
        pair.condition += (pair.condition.empty() ? "" : "/") + directory;
    }
  }
  if (!unused.empty()) {
    log_warning(fmt::format(
        "{} in {} had no matching processed file: {}", counted(std::ssize(unused), "file"), clean_directory.string(),
        list_examples(unused | std::views::transform([](const ListedFile* file) { return file->path.string(); }) |
                      std::ranges::to<std::vector>())));
  }
  return pairs;
}

}  // namespace sonant::deepxi
