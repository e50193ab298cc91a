#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_set>

#include "core/error.h"
#include "data/cache_access.h"
#include "data/cache_index.h"
#include "data/feature_store.h"

namespace sonant {

// The folder went missing during a write. Writing again makes it anew.
struct CacheWasRemoved : Error {
  using Error::Error;
};

// The index and the shards of one feature definition. Any number of processes read them, and one at a time writes.
class CacheFolder {
 public:
  CacheFolder(fs::path path, CacheUse use) : path_(std::move(path)), use_(use), store_(path_) {}

  // Catches up with what other processes have written, and marks a cache that is filled as in use.
  void refresh();

  // Nothing if the file has changed, or if its features are needed and missing.
  std::optional<Recording> find(const std::string& key, const FileStamp& stamp) const;
  std::span<const float> features(Hash content) const { return store_.find(content).value(); }

  // Waits for any other writer. A folder that cannot be written is an Error only once there are features to store.
  void begin_writing();

  // These three are thread-safe.
  std::optional<Index> feature_count(Hash content);
  void add_features(Hash content, std::span<const float> features);
  void remember(const std::string& key, const IndexEntry& entry);

  // Saves what was added, and frees the space of files that are gone or changed. The keys `in_use` are up to date.
  void finish_writing(const std::unordered_set<std::string_view>& in_use);

  // Lets the next writer in. What was not saved is lost.
  void stop_writing();

 private:
  void save();
  [[noreturn]] void fail(const std::string& cause) const;

  fs::path path_;
  CacheUse use_;
  std::unique_ptr<CacheUsage> usage_;
  CacheIndex index_;
  std::optional<FileStamp> index_stamp_;
  FeatureStore store_;

  std::mutex mutex_;
  std::optional<FileLock> lock_;
  std::string why_unwritable_;
  bool has_new_entries_ = false, has_new_features_ = false;
  std::chrono::steady_clock::time_point last_save_;
};

}  // namespace sonant
