#pragma once

#include <string>
#include <unordered_map>

#include "data/audio_cache.h"
#include "data/file_stamp.h"

namespace sonant {

struct IndexEntry {
  FileStamp stamp;
  Recording recording;  // without its features
};

using CacheIndex = std::unordered_map<std::string, IndexEntry>;  // by index_key

// The absolute path, followed by the times, the channel and the archive offset unless the stretch is the whole file.
std::string index_key(const AudioStretch& stretch, const fs::path& working_folder);
std::string file_of_key(const std::string& key);

// Empty if the file is missing or damaged.
CacheIndex read_cache_index(const fs::path& path);
void write_cache_index(const fs::path& path, const CacheIndex& index);

}  // namespace sonant
