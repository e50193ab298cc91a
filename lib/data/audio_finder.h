#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "data/split_source.h"

namespace sonant {

// Finds the recordings that a transcript names. A folder is listed once, and only if those before it lack a name.
class AudioFinder {
 public:
  // `unlisted_directory`, unless it is empty, is where find_path() also looks for an exact path. It is never listed.
  explicit AudioFinder(const std::vector<fs::path>& folders, fs::path unlisted_directory = {});

  // `name` is in NFC and relative to a folder. It may have its file's extension in any letter case, or .wav, or none.
  // Of files that differ only in extension, the one named wins, then the WAV file, then a decodable one. Empty if there
  // is none.
  fs::path find(const std::string& name);

  // The same, but a file that is at `path` itself, as it stands or below one of the folders, needs no listing.
  fs::path find_path(const std::string& path);

  // Published lists often begin every path with a placeholder, such as DUMMY/, or a directory of another machine. If
  // the directory that all `paths` share does not exist, returns the shortest prefix without which the files are found,
  // and adds a warning about `file`, the list. Otherwise returns an empty string.
  std::string_view find_placeholder_prefix(std::span<const std::string_view> paths, const SplitSource& source,
                                           const std::string& file);

  // The error for a `name` that was not found. It gives the path of a recording with the same stem, if there is one.
  Finding diagnose_missing_audio(const std::string& name, const Utterance& utterance, const SplitSource& source,
                                 std::string expected);

 private:
  using Listing = std::unordered_map<std::string, std::vector<std::string>>;  // files, by name without extension
  struct Folder {
    fs::path path;
    std::optional<Listing> listing;
  };

  static const Listing& get_listing(Folder& folder);
  fs::path find_exact_path(std::string_view path, fs::file_type type) const;

  std::vector<Folder> folders_;
  fs::path unlisted_directory_;
  std::unordered_map<std::string, const std::string*> files_by_stem_;  // case-folded; filled on demand
};

// The last part of `name`, without an audio extension or that of `audio`, which may be empty.
std::string recording_stem(std::string_view name, const fs::path& audio);

}  // namespace sonant
