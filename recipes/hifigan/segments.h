#pragma once

#include "audio/mel_extractor.h"
#include "data/column_statistics.h"
#include "hifigan/corpus.h"

namespace sonant::hifigan {

// The mel that the generator is given for some frames of a clip: the stored one if there is one.
std::vector<float> input_mel(const Clip& clip, const MelExtractor& extractor, Index first, Index count);

// Draws the segments that are trained on. A long recording counts as several items, so that all speech is heard about
// equally often.
class Segments {
 public:
  Segments(std::span<const Clip> clips, const Settings& settings, const MelExtractor& extractor);

  Index count() const { return std::ssize(items_); }

  // For CorpusSummary::item_keys.
  std::vector<Hash> compute_item_keys() const;

  // Mels [batch, frames, bands] and waveforms [batch, samples], with no counts.
  Batch draw(const BatchRequest& request) const;

  // Of the mels of evenly spread items.
  ColumnStatistics measure_bands() const;

 private:
  struct Item {
    const Clip* clip;
    Index first_start, starts;  // the frames at which its segments may begin
  };

  const Settings& settings_;
  const MelExtractor& extractor_;
  std::vector<Item> items_;
};

}  // namespace sonant::hifigan
