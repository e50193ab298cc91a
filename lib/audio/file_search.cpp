#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "audio/audio_extensions.h"
#include "audio/audio_file.h"
#include "core/examples.h"
#include "core/log.h"
#include "core/wording.h"

namespace sonant {
namespace {

// A run that is kept inside its corpus would otherwise add its samples to it, and could not be resumed.
bool is_run_folder(const fs::path& folder) {
  std::error_code unreadable;
  return fs::is_directory(folder / "checkpoints", unreadable) && fs::is_directory(folder / "samples", unreadable);
}

// Whether `directory` holds audio that Sonant wrote: a run, a run's samples, or a report of `evaluate --out`.
bool is_output_directory(const fs::path& directory) {
  std::error_code unreadable;
  return is_run_folder(directory) || fs::exists(directory / ".sonant-report", unreadable) ||
         (directory.filename() == "samples" && is_run_folder(directory.parent_path()));
}

// `ancestors` are the real paths of the folders being searched, so that a link back to one is not followed for ever.
void search(const fs::path& folder, FileTest is_wanted, std::vector<fs::path>& ancestors,
            std::vector<std::string>& found) {
  fs::path real_folder = fs::canonical(folder);
  if (std::ranges::find(ancestors, real_folder) != ancestors.end()) return;
  ancestors.push_back(std::move(real_folder));
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().native().starts_with('.')) continue;
    std::error_code broken_link;
    if (entry.is_directory(broken_link)) {
      if (!is_output_directory(entry.path())) search(entry.path(), is_wanted, ancestors, found);
    } else if (is_wanted(entry.path())) {
      found.push_back(entry.path());
    }
  }
  ancestors.pop_back();
}

// Removes the files that `is_kept` rejects, with a warning that gives the `reason`.
template <class Predicate>
void skip_files(std::vector<fs::path>& files, const Predicate& is_kept, std::string_view reason) {
  const auto skipped = std::ranges::stable_partition(files, is_kept);
  if (skipped.empty()) return;
  log_warning(fmt::format("skipped {} {}: {}", counted(std::ssize(skipped), "file"), reason,
                          list_examples(std::vector<std::string>(skipped.begin(), skipped.end()))));
  files.erase(skipped.begin(), skipped.end());
}

}  // namespace

bool has_audio_extension(const fs::path& path) { return get_extension_class(path) != ExtensionClass::not_audio; }

std::vector<fs::path> find_files(const fs::path& directory, FileTest is_selected) {
  std::vector<fs::path> ancestors;
  std::vector<std::string> found;  // strings sort several times faster than paths
  try {
    search(directory, is_selected, ancestors, found);
  } catch (const fs::filesystem_error& error) {
    const fs::path& culprit = error.path1().empty() ? directory : error.path1();
    throw DataError(fmt::format("cannot list the folder {}: {}; check its path and its permissions", culprit.string(),
                                error.code().message()));
  }
  std::ranges::sort(found);
  return {found.begin(), found.end()};
}

std::vector<fs::path> find_audio_files(const fs::path& directory, FileTest is_selected) {
  std::vector<fs::path> files = find_files(directory, is_selected);
  const auto may_have_copy = [](const fs::path& file) {
    const ExtensionClass extension_class = get_extension_class(file);
    return extension_class != ExtensionClass::primary && extension_class != ExtensionClass::not_audio;
  };
  if (std::ranges::none_of(files, may_have_copy)) return files;

  const auto remove_extension = [](fs::path file) { return file.replace_extension().string(); };
  std::map<std::string, ExtensionClass> best_classes;
  for (const fs::path& file : files) {
    ExtensionClass& best = best_classes.try_emplace(remove_extension(file), ExtensionClass::not_audio).first->second;
    best = std::min(best, get_extension_class(file));
  }
  const auto has_no_copy = [&](const fs::path& file) {
    return !may_have_copy(file) || get_extension_class(file) == best_classes.at(remove_extension(file));
  };
  skip_files(files, has_no_copy, "whose converted copy of the same name is read instead");
  return files;
}

std::vector<fs::path> find_corpus_files(const fs::path& directory, bool is_legacy) {
  std::vector<fs::path> files = find_audio_files(directory);
  if (!is_legacy) return files;
  const auto is_primary = [](const fs::path& file) { return get_extension_class(file) == ExtensionClass::primary; };
  skip_files(files, is_primary, "that data.legacy_audio=true excludes");
  return files;
}

}  // namespace sonant
