#pragma once

#include "io/files.h"

// Who may read a cache, and who is using it. A cache is a subdirectory of `data.cache`, for one feature definition.
namespace sonant {

// The files of a cache besides its shards.
inline constexpr const char* cache_index_name = "index";
inline constexpr const char* cache_lock_name = "lock";        // locked by the one writer
inline constexpr const char* cache_usage_name = "last_used";  // locked by every user

// Creates `directory` for its owner alone, since a cache holds copies of recordings that may be private. If its parent
// is a group's shared directory (setgid and group-writable), the group has access too, as far as the umask allows.
void create_cache_directory(const fs::path& directory);

// Keeps `sonant cache --prune` from removing a cache while it lives, and records the time of use.
class CacheUsage {
 public:
  // Does nothing if `directory` does not exist. A cache that is read-only is locked, but its time is not updated.
  explicit CacheUsage(const fs::path& directory);
  ~CacheUsage();
  CacheUsage(const CacheUsage&) = delete;
  CacheUsage& operator=(const CacheUsage&) = delete;

 private:
  int descriptor_;
};

}  // namespace sonant
