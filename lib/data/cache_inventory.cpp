#include "data/cache_inventory.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <optional>
#include <ranges>
#include <set>
#include <unordered_set>

#include "core/error.h"
#include "data/cache_access.h"
#include "data/cache_index.h"
#include "data/feature_store.h"

namespace sonant {
namespace {

bool is_hash_name(const std::string& name) {
  return name.size() == 16 && name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

// The regular files in `directory` that have the names which Sonant gives to a cache's files.
std::vector<fs::path> list_cache_files(const fs::path& directory) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    const fs::path name = entry.path().filename();
    const bool is_shard = name.extension() == ".shard" && is_hash_name(name.stem());
    const bool is_known = is_shard || name == cache_index_name || name == cache_lock_name || name == cache_usage_name ||
                          name.native().starts_with(".sonant-partial-");
    if (is_known && entry.is_regular_file() && !entry.is_symlink()) files.push_back(entry.path());
  }
  return files;
}

// A cache has an index with a valid checksum, unless its first writer was killed or the index is corrupt.
bool is_cache(const fs::path& directory, const CacheIndex& index) {
  if (!index.empty()) return true;
  const std::vector<fs::path> files = list_cache_files(directory);
  const auto is_distinctive = [](const fs::path& file) {
    return file.filename() != cache_index_name && file.filename() != cache_lock_name;
  };
  return std::ranges::contains(files, directory / cache_lock_name) && std::ranges::any_of(files, is_distinctive);
}

Index count_bytes(const fs::path& directory) {
  Index byte_count = 0;
  for (const fs::path& file : list_cache_files(directory)) byte_count += stamp_of(file).value_or(FileStamp{}).size;
  return byte_count;
}

// A file that cannot be examined, as in another user's directory, may still exist.
bool is_missing(const std::string& file) {
  std::error_code unreadable;
  return fs::status(file, unreadable).type() == fs::file_type::not_found;
}

// Replaces the directories that have the deepest common ancestor by it, until few remain.
std::vector<fs::path> merge_directories(const std::set<fs::path>& all_directories) {
  constexpr std::size_t max_directories = 4;
  const auto count_common_parts = [](const fs::path& left, const fs::path& right) {
    return std::distance(left.begin(), std::ranges::mismatch(left, right).in1);
  };
  std::vector<fs::path> directories(std::from_range, all_directories);
  while (directories.size() > max_directories) {
    const Index depth = std::ranges::max(directories | std::views::pairwise_transform(count_common_parts));
    std::vector<fs::path> merged;
    for (const fs::path& directory : directories) {
      if (merged.empty() || count_common_parts(merged.back(), directory) < depth) {
        merged.push_back(directory);
        continue;
      }
      merged.back().clear();
      for (const fs::path& part : directory | std::views::take(depth)) merged.back() /= part;
    }
    directories = std::move(merged);
  }
  return directories;
}

// Excludes the writer and the users of a cache while it lives. It creates no file.
class ExclusiveAccess {
 public:
  explicit ExclusiveAccess(const fs::path& directory, int open_flags) {
    for (const char* name : {cache_lock_name, cache_usage_name}) {
      if (!fs::exists(directory / name)) continue;
      const FileDescriptor& file = files_.emplace_back(directory / name, open_flags, "lock");
      if (flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) is_held_ = false;
    }
  }
  bool is_held() const { return is_held_; }

 private:
  std::vector<FileDescriptor> files_;
  bool is_held_ = true;
};

// Version 0.1.0 recorded no time of use, so its caches are as old as their index.
Index count_unused_days(const fs::path& directory) {
  std::optional<fs::file_time_type> last_use;
  for (const char* name : {cache_index_name, cache_usage_name}) {
    if (fs::exists(directory / name))
      last_use = std::max(last_use, std::optional(fs::last_write_time(directory / name)));
  }
  const auto age = fs::file_time_type::clock::now() - last_use.value_or(fs::last_write_time(directory));
  return std::max<Index>(std::chrono::floor<std::chrono::days>(age).count(), 0);
}

CacheSummary summarize_cache(const fs::path& directory, const CacheIndex& index) {
  std::set<std::string> files;
  for (const auto& [key, entry] : index) files.insert(file_of_key(key));
  std::set<fs::path> parents;
  for (const std::string& file : files) parents.insert(fs::path(file).parent_path().lexically_normal());
  return {.directory = directory,
          .corpus_directories = merge_directories(parents),
          .file_count = std::ssize(files),
          .missing_file_count = std::ranges::count_if(files, is_missing),
          .byte_count = count_bytes(directory),
          .unused_days = count_unused_days(directory)};
}

// One cache serves every corpus with the same feature definition, so only a part of it may be obsolete.
void remove_missing_recordings(const fs::path& directory, CacheIndex index) {
  std::erase_if(index, [](const auto& item) { return is_missing(file_of_key(item.first)); });
  std::unordered_set<Hash> contents;
  for (const auto& [key, entry] : index) contents.insert(entry.recording.content);
  const fs::path index_path = directory / cache_index_name;
  const fs::file_time_type last_write = fs::last_write_time(index_path);
  write_cache_index(index_path, index);
  fs::last_write_time(index_path, last_write);
  FeatureStore store(directory);
  store.refresh();
  store.compact(contents);
}

}  // namespace

std::vector<CacheSummary> list_caches(const fs::path& root) try {
  std::vector<CacheSummary> caches;
  if (!fs::exists(root)) return caches;
  for (const fs::directory_entry& entry : fs::directory_iterator(root)) {
    const fs::path& directory = entry.path();
    if (!is_hash_name(directory.filename()) || entry.is_symlink() || !entry.is_directory()) continue;
    try {
      const CacheIndex index = read_cache_index(directory / cache_index_name);
      if (!is_cache(directory, index)) continue;
      CacheSummary cache = summarize_cache(directory, index);
      cache.is_in_use = !ExclusiveAccess(directory, O_RDONLY).is_held();
      caches.push_back(std::move(cache));
    } catch (const fs::filesystem_error& error) {
      caches.push_back({.directory = directory, .error = error.code().message()});
    }
  }
  std::ranges::sort(caches, {}, &CacheSummary::directory);
  return caches;
} catch (const fs::filesystem_error& error) {
  throw Error(fmt::format("cannot list the caches in {}: {}", root.string(), error.code().message()));
}

PruneResult prune_cache(const fs::path& directory) try {
  // NFS grants an exclusive lock only on a file that is open for writing.
  const ExclusiveAccess access(directory, O_RDWR);
  CacheIndex index = read_cache_index(directory / cache_index_name);
  if (!access.is_held() || !is_cache(directory, index)) return {};
  const CacheSummary cache = summarize_cache(directory, index);
  if (!cache.is_obsolete()) {
    if (cache.missing_file_count > 0) remove_missing_recordings(directory, std::move(index));
    return {.freed_byte_count = cache.byte_count - count_bytes(directory)};
  }
  for (const fs::path& file : list_cache_files(directory)) fs::remove(file);
  std::error_code holds_other_files;
  fs::remove(directory, holds_other_files);
  return {.is_removed = true, .freed_byte_count = cache.byte_count};
} catch (const fs::filesystem_error& error) {
  throw Error(fmt::format("cannot prune the cache {}: {}", directory.string(), error.code().message()));
}

}  // namespace sonant
