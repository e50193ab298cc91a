#pragma once

#include <optional>

#include "data/loaded_splits.h"
#include "hifigan/settings.h"
#include "train/recipe.h"

namespace sonant::hifigan {

// A recording that passed every check. Its spans are empty under CacheUse::read_only.
struct Clip {
  Utterance utterance;
  Index samples = 0, frames = 0;
  std::span<const float> waveform;
  std::span<const float> stored_mel;  // if `align` wrote one, it stands in for the waveform's own
  Hash content = 0;                   // of both
};

// The recordings of a run, checked, and mapped from the cache.
class Corpus {
 public:
  Corpus(const Settings& settings, const DataSettings& data, Index seed, WantedSplits wanted, CacheUse use,
         Findings& findings);

  const LoadedSplits<Clip>& splits() const { return splits_; }

  // Without the lengths.
  CorpusSummary summary() const;

 private:
  std::vector<std::optional<Clip>> load(std::vector<Utterance> utterances, Findings& findings);

  const Settings& settings_;
  const DataSettings& data_;
  CacheUse use_;
  bool has_stored_mels_ = false;
  std::optional<AudioCache> waveforms_, mels_;
  LoadedSplits<Clip> splits_;
};

}  // namespace sonant::hifigan
