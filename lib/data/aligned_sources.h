#pragma once

#include <map>
#include <optional>
#include <string>

#include "io/files.h"
#include "io/hash.h"

// `align` trims, pads and resamples each recording, which changes its hash. It records the original hashes in each of
// its directories, so that a vocoder's training items are recognised in both the corpus and its aligned copy.
namespace sonant {

inline fs::path get_aligned_sources_path(const fs::path& directory) { return directory / ".sonant-sources"; }

void write_aligned_sources(const fs::path& directory, const std::map<std::string, Hash>& hash_by_id);

// Reads the record of each directory on first use.
class AlignedSources {
 public:
  // Returns the hash of the recording that `align` made `waveform` from, or nothing if there is no record of it.
  std::optional<Hash> find_hash(const fs::path& waveform);

 private:
  std::map<fs::path, std::map<std::string, Hash>> records_;
};

}  // namespace sonant
