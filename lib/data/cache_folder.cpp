#include "data/cache_folder.h"

#include <fmt/core.h>

#include <cstring>
#include <thread>

#include "core/error.h"
#include "core/log.h"

namespace sonant {
namespace {

using namespace std::chrono_literals;

constexpr auto save_interval = 60s;  // the most work that a killed process loses

FileLock wait_for_lock(const fs::path& folder) {
  for (Index tries = 0;; ++tries) {
    if (std::optional<FileLock> lock = FileLock::try_lock(folder / cache_lock_name)) return std::move(*lock);
    if (tries == 50) log_info(fmt::format("waiting for another process that is filling {}", folder.string()));
    std::this_thread::sleep_for(20ms);
  }
}

}  // namespace

void CacheFolder::refresh() {
  // The new lock is taken before the old one is released, which may be on a file that has been removed.
  if (use_ == CacheUse::fill) usage_ = std::make_unique<CacheUsage>(path_);
  if (const std::optional<FileStamp> stamp = stamp_of(path_ / cache_index_name); stamp != index_stamp_) {
    index_ = read_cache_index(path_ / cache_index_name);
    index_stamp_ = stamp;
  }
  if (use_ == CacheUse::fill) store_.refresh();
}

std::optional<Recording> CacheFolder::find(const std::string& key, const FileStamp& stamp) const {
  const auto entry = index_.find(key);
  if (entry == index_.end() || entry->second.stamp != stamp) return std::nullopt;
  const Recording& recording = entry->second.recording;
  if (use_ == CacheUse::fill && recording.problem.empty() && !store_.find(recording.content)) return std::nullopt;
  return recording;
}

void CacheFolder::begin_writing() {
  why_unwritable_.clear();
  has_new_entries_ = has_new_features_ = false;
  try {
    create_cache_directory(path_);
    lock_.emplace(wait_for_lock(path_));
    remove_abandoned_files(path_);
  } catch (const Error& error) {
    why_unwritable_ = error.what();
  }
  refresh();
  last_save_ = std::chrono::steady_clock::now();
}

std::optional<Index> CacheFolder::feature_count(Hash content) {
  const std::lock_guard lock(mutex_);
  return store_.count_of(content);
}

void CacheFolder::add_features(Hash content, std::span<const float> features) {
  const std::lock_guard lock(mutex_);
  if (!why_unwritable_.empty()) fail(why_unwritable_);
  has_new_features_ = true;
  try {
    store_.add(content, features);
    if (store_.pending_shard_is_full() || std::chrono::steady_clock::now() - last_save_ > save_interval) save();
  } catch (const Error& error) {
    why_unwritable_ = error.what();
    fail(why_unwritable_);
  }
}

void CacheFolder::remember(const std::string& key, const IndexEntry& entry) {
  const std::lock_guard lock(mutex_);
  index_[key] = entry;
  has_new_entries_ = true;
}

void CacheFolder::save() {
  store_.publish();
  write_cache_index(path_ / cache_index_name, index_);
  index_stamp_ = stamp_of(path_ / cache_index_name);
  last_save_ = std::chrono::steady_clock::now();
}

void CacheFolder::finish_writing(const std::unordered_set<std::string_view>& in_use) {
  if (!has_new_entries_) return;
  std::erase_if(index_, [&](const auto& item) {
    return !in_use.contains(item.first) && stamp_of(file_of_key(item.first)) != item.second.stamp;
  });
  std::unordered_set<Hash> wanted;
  for (const auto& [key, entry] : index_) wanted.insert(entry.recording.content);
  bool has_all_features = !has_new_features_;
  try {
    if (!why_unwritable_.empty()) throw Error(why_unwritable_);
    store_.publish();
    has_all_features = true;
    save();
    store_.compact(wanted);
  } catch (const Error& error) {
    if (!has_all_features) fail(error.what());
    log_warning(
        fmt::format("the cache has what is needed, but cannot be updated: {}; free some space, or set "
                    "data.cache to a folder that can be written",
                    error.what()));
  }
}

void CacheFolder::stop_writing() {
  store_.drop_pending();
  lock_.reset();
}

void CacheFolder::fail(const std::string& cause) const {
  const std::string message =
      fmt::format("cannot fill the cache in {}: {}; free some space, or set data.cache to a folder that can be written",
                  path_.parent_path().string(), cause);
  if (cause.ends_with(std::strerror(ENOENT))) throw CacheWasRemoved(message);
  throw Error(message);
}

}  // namespace sonant
