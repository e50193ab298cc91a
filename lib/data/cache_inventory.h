#pragma once

#include <string>
#include <vector>

#include "core/types.h"
#include "io/files.h"

// Lists and prunes the caches in one `data.cache` directory.
namespace sonant {

constexpr Index max_unused_days = 30;

struct CacheSummary {
  fs::path directory;
  std::vector<fs::path> corpus_directories;  // a few that together contain all of its recordings
  Index file_count = 0;                      // of recordings
  Index missing_file_count = 0;              // of those, the ones that no longer exist
  Index byte_count = 0;
  Index unused_days = 0;
  bool is_in_use = false;
  std::string error;  // why it cannot be read or pruned, or empty

  bool is_corpus_gone() const { return file_count > 0 && missing_file_count == file_count; }
  bool is_obsolete() const { return !is_in_use && (is_corpus_gone() || unused_days >= max_unused_days); }
};

// The subdirectories of `root` that Sonant wrote, sorted. This does not count as using them.
std::vector<CacheSummary> list_caches(const fs::path& root);

struct PruneResult {
  bool is_removed = false;
  Index freed_byte_count = 0;
};

// Removes the cache if it is obsolete, and otherwise the features of recordings that no longer exist. It never changes
// a cache that is in use, or a file that Sonant did not write. Throws an Error if a file cannot be removed.
PruneResult prune_cache(const fs::path& directory);

}  // namespace sonant
