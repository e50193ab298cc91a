#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "data/audio_checks.h"
#include "tacotron2/corpus.h"

namespace sonant::tacotron2 {

// Where mels come from. They stay mapped while it lives.
class MelSource {
 public:
  virtual ~MelSource() = default;

  // For each utterance its item, or nothing after a finding about its files or its length in seconds.
  virtual std::vector<std::optional<Item>> load(std::vector<Utterance> utterances, Findings& findings) = 0;

  // The samples that the mel was computed from, if there are any. Thread-safe.
  virtual std::vector<float> waveform_of(const Item& item) const = 0;

  virtual std::optional<ColumnStatistics> stored_statistics() const { return std::nullopt; }
};

inline AudioLimits limits_of(const Corpus::Context& context) {
  return {context.mel.sample_rate, context.settings.min_seconds, context.settings.max_seconds};
}

// Trims recordings and computes their mels.
std::unique_ptr<MelSource> open_recordings(const Corpus::Context& context, CacheUse use);

}  // namespace sonant::tacotron2
