#include "data/audio_finder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <ranges>
#include <utility>

#include "audio/audio_extensions.h"
#include "audio/audio_file.h"
#include "io/text_file.h"
#include "text/unicode_properties.h"

namespace sonant {
namespace {

std::string_view extension_of(std::string_view name) {
  const std::size_t dot = name.find_last_of("./");
  return dot == name.npos || name[dot] == '/' ? "" : name.substr(dot);
}

std::string without_extension(std::string_view name) {
  return std::string(name.substr(0, name.size() - extension_of(name).size()));
}

bool has_extension(std::string_view name, std::string_view extension) {
  return std::ranges::equal(extension_of(name), extension, [](unsigned char left, unsigned char right) {
    return std::tolower(left) == std::tolower(right);
  });
}

const std::string* with_extension(const std::vector<std::string>& files, std::string_view extension) {
  const auto file =
      std::ranges::find_if(files, [&](const std::string& name) { return has_extension(name, extension); });
  return file == files.end() ? nullptr : &*file;
}

const std::string& preferred(const std::vector<std::string>& files) {
  const std::string* wav = with_extension(files, ".wav");
  return wav != nullptr ? *wav : *std::ranges::min_element(files, {}, get_extension_class);
}

std::string_view get_file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// The longest prefix of all `paths` that ends with a slash.
std::string_view find_common_directory(std::span<const std::string_view> paths) {
  std::string_view prefix = paths.empty() ? "" : paths[0];
  for (const std::string_view path : paths) prefix = {prefix.begin(), std::ranges::mismatch(prefix, path).in1};
  return prefix.substr(0, prefix.rfind('/') + 1);
}

}  // namespace

AudioFinder::AudioFinder(const std::vector<fs::path>& folders, fs::path unlisted_directory)
    : unlisted_directory_(std::move(unlisted_directory)) {
  for (const fs::path& folder : folders) {
    std::error_code unreachable;
    const bool is_new = std::ranges::find(folders_, folder, &Folder::path) == folders_.end();
    if (is_new && fs::is_directory(folder, unreachable)) folders_.push_back({folder, std::nullopt});
  }
}

const AudioFinder::Listing& AudioFinder::get_listing(Folder& folder) {
  if (folder.listing) return *folder.listing;
  Listing& listing = folder.listing.emplace();
  const std::size_t prefix = (folder.path / "").native().size();
  for (const fs::path& file : find_files(folder.path, has_audio_extension)) {
    // Some systems store a name's accents decomposed.
    const std::string stem = without_extension(std::string_view(file.native()).substr(prefix));
    listing[to_nfc(stem).value_or(stem)].push_back(file.native());
  }
  return listing;
}

fs::path AudioFinder::find(const std::string& name) {
  // A file that cannot be decoded is the last resort, because a later directory may have its converted copy.
  fs::path undecodable;
  for (Folder& folder : folders_) {
    const Listing& listing = get_listing(folder);
    const std::string* file = nullptr;
    if (const auto files = listing.find(name); files != listing.end()) {
      file = &preferred(files->second);
    } else if (const auto namesakes = listing.find(without_extension(name)); namesakes != listing.end()) {
      file = with_extension(namesakes->second, extension_of(name));
      if (file == nullptr && has_extension(name, ".wav")) file = &preferred(namesakes->second);
    }
    if (file == nullptr) continue;
    if (get_extension_class(*file) < ExtensionClass::undecodable) return *file;
    if (undecodable.empty()) undecodable = *file;
  }
  return undecodable;
}

fs::path AudioFinder::find_exact_path(std::string_view path, fs::file_type type) const {
  const auto has_path = [&](const fs::path& directory) {
    std::error_code unreachable;
    return fs::status(directory / path, unreachable).type() == type;
  };
  const auto folder = std::ranges::find_if(folders_, has_path, &Folder::path);
  if (folder != folders_.end()) return (folder->path / path).lexically_normal();
  if (!unlisted_directory_.empty() && has_path(unlisted_directory_))
    return (unlisted_directory_ / path).lexically_normal();
  return {};
}

fs::path AudioFinder::find_path(const std::string& path) {
  const fs::path file = find_exact_path(path, fs::file_type::regular);
  return file.empty() ? find(fs::path(path).lexically_normal()) : file;
}

std::string_view AudioFinder::find_placeholder_prefix(std::span<const std::string_view> paths,
                                                      const SplitSource& source, const std::string& file) {
  constexpr std::size_t probed_path_count = 20;
  const std::string_view directory = find_common_directory(paths);
  if (directory.empty() || !find_exact_path(directory, fs::file_type::directory).empty()) return {};
  const std::span probed = paths.first(std::min(paths.size(), probed_path_count));
  // Removing only a prefix that all paths share keeps distinct paths distinct.
  for (std::size_t size = 0; size <= directory.size(); ++size) {
    if (size > 0 && directory[size - 1] != '/') continue;
    const auto resolve = [&](std::string_view path) { return find_path(std::string(path.substr(size))); };
    const auto exists = [&](std::string_view path) { return !resolve(path).empty(); };
    if (2 * std::ranges::count_if(probed, exists) <= std::ssize(probed)) continue;
    if (size == 0) return {};  // The listing matches a directory whose accents are stored decomposed.
    const std::string_view example = *std::ranges::find_if(probed, exists);
    source.findings.warning({.file = file,
                             .problem = "the listed directory does not exist, so the recordings are read from another",
                             .found = fmt::format("{} is read from {}", example, source.name_of(resolve(example))),
                             .fix = "none is needed if these are the right recordings; otherwise correct the paths"});
    return directory.substr(0, size);
  }
  return {};
}

Finding AudioFinder::diagnose_missing_audio(const std::string& name, const Utterance& utterance,
                                            const SplitSource& source, std::string expected) {
  if (files_by_stem_.empty()) {
    for (Folder& folder : folders_) {
      for (const auto& [stem, files] : get_listing(folder))
        files_by_stem_.try_emplace(fold_case_and_width(get_file_name(stem)), &preferred(files));
    }
  }
  Finding diagnostic = missing_audio(utterance, std::move(expected));
  if (const auto other = files_by_stem_.find(fold_case_and_width(recording_stem(name, {})));
      other != files_by_stem_.end()) {
    diagnostic.found = "a recording of that name at " + source.name_of(*other->second);
    diagnostic.fix = "if that is the recording, list its exact path; otherwise add the file or remove the row";
  }
  return diagnostic;
}

std::string recording_stem(std::string_view name, const fs::path& audio) {
  name = get_file_name(name);
  // An id may end like a rare extension, as take.raw does for take.raw.wav.
  const bool names_a_file =
      get_extension_class(name) == ExtensionClass::primary ||
      (audio.empty() ? has_audio_extension(name) : has_extension(name, extension_of(audio.native())));
  return names_a_file ? without_extension(name) : std::string(name);
}

}  // namespace sonant
