#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tacotron2/corpus.h"

namespace sonant::tacotron2 {

// Nothing, after a fatal finding, unless the file has a finite mean and deviation for each band.
std::optional<ColumnStatistics> read_dump_statistics(const fs::path& path, Findings& findings);

// A dump's large arrays, read through the cache: each is checked once, and the mels outlive their files. In a
// Recording of one, the samples are its values and the channels its columns.
class DumpArrays {
 public:
  DumpArrays(const fs::path& cache_folder, const std::optional<ColumnStatistics>& statistics, CacheUse use);

  // From raw-feats, or else from norm-feats with the statistics undone.
  std::vector<Recording> mels(std::span<const Utterance> utterances);

  // Without features, and all zero for an utterance that has none.
  std::vector<Recording> waveforms(std::span<const Utterance> utterances);

 private:
  AudioCache raw_, normalized_, waveforms_;
};

}  // namespace sonant::tacotron2
