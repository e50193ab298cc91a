#include "data/unread_input.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <ranges>
#include <set>
#include <unordered_set>

#include "audio/audio_file.h"
#include "core/log.h"
#include "core/quoting.h"
#include "core/wording.h"

namespace sonant {
namespace {

constexpr std::size_t valid_index = 1, test_index = 2, max_names_shown = 3;

// The index of the split that a word of `name` refers to, as in dev93 or ljs_val_filelist; 0 if there is none.
// CoNLL-2003 names its validation and test splits testa and testb.
std::size_t find_named_split(std::string name, bool has_valid_split) {
  for (char& character : name) {
    const auto byte = static_cast<unsigned char>(character);
    character = std::isalpha(byte) != 0 ? static_cast<char>(std::tolower(byte)) : ' ';
  }
  for (const std::string_view word : split_words(name)) {
    if (std::ranges::contains(split_words("dev devel development val valid validation testa"), word))
      return valid_index;
    if (word == "test" || word == "testing" || word == "testb") return test_index;
    if (word == "eval" || word == "evaluation") return has_valid_split ? test_index : valid_index;
  }
  return 0;
}

bool has_form_of_split(const fs::directory_entry& entry, const fs::path& training_path, std::string_view marker) {
  std::error_code unreachable;
  if (!marker.empty()) return fs::exists(entry.path() / marker, unreachable);
  const auto is_table = [](const fs::path& path) {
    return std::ranges::contains(split_words(".csv .tsv .txt"), letters_of(path.extension().native()));
  };
  return entry.is_regular_file(unreachable) &&
         (entry.path().extension() == training_path.extension() || entry.path().stem() == training_path.stem() ||
          (is_table(entry.path()) && is_table(training_path)));
}

// Whether `path` is `ancestor` or lies below it.
bool is_within(const fs::path& path, const fs::path& ancestor) {
  const fs::path relative = path.lexically_relative(ancestor);
  return !relative.empty() && *relative.begin() != "..";
}

std::string_view remove_extension(std::string_view path) { return path.substr(0, path.rfind('.')); }

}  // namespace

void warn_of_unread_splits(const fs::path& root, const std::array<fs::path, 3>& paths, WantedSplits wanted,
                           std::string_view marker, Findings& findings) {
  if (paths[0].empty()) return;
  const fs::path training_path = (paths[0] / "").lexically_normal().parent_path();
  std::set<fs::path> candidates;
  for (const fs::path& directory : {root, training_path.parent_path()}) {
    if (!is_within(directory, root)) continue;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory, unreadable)) {
      const std::string name = entry.path().filename();
      if (!name.starts_with('.') && has_form_of_split(entry, training_path, marker))
        candidates.insert(entry.path().lexically_normal());
    }
  }
  for (const fs::path& candidate : candidates) {
    const std::size_t split = find_named_split(candidate.filename(), !paths[valid_index].empty());
    const auto is_read = [&](const fs::path& path) { return !path.empty() && is_within(path, candidate); };
    if (split == 0 || std::ranges::any_of(paths, is_read)) continue;
    if (wanted == (split == valid_index ? WantedSplits::test : WantedSplits::valid)) continue;
    const std::string name = candidate.lexically_relative(root),
                      key = split == valid_index ? "data.valid" : "data.test";
    if (!paths[split].empty()) {
      log_info(fmt::format("{} is not read, because {} is {}", escape_control_characters(name), key,
                           escape_control_characters(paths[split].lexically_proximate(root).native())));
      continue;
    }
    findings.warning({.file = name,
                      .problem = "this looks like a validation or test split, but is not read as one",
                      .fix = fmt::format("give {} to use it", quote_for_shell(key + '=' + name))});
  }
}

void log_unlisted_recordings(std::span<const UtteranceList> listings, const SplitSource& source) {
  // A recording may be present in several formats, so paths are compared without their extensions.
  std::unordered_set<std::string_view> listed;
  std::set<std::string_view> directories;
  for (const Utterance& utterance : listings | std::views::join) {
    const std::string_view path = utterance.audio.native();
    if (path.empty()) continue;
    listed.insert(remove_extension(path));
    directories.insert(path.substr(0, path.rfind('/') + 1));
  }
  std::set<std::string> unlisted;
  for (const std::string_view directory : directories) {
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory, unreadable)) {
      const fs::path& path = entry.path();
      if (listed.contains(remove_extension(path.native())) || path.filename().native().starts_with('.')) continue;
      if (has_audio_extension(path)) unlisted.insert(source.name_of(path));
    }
  }
  if (unlisted.empty()) return;
  log_info(escape_control_characters(fmt::format("in no split, and not used: {} ({}{})",
                                                 counted(std::ssize(unlisted), "recording"),
                                                 fmt::join(unlisted | std::views::take(max_names_shown), ", "),
                                                 unlisted.size() > max_names_shown ? ", ..." : "")));
}

}  // namespace sonant
