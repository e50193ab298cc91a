#pragma once

#include <span>
#include <vector>

#include "audio/mel_definition.h"

namespace sonant {

// Mels of single recordings, on the CPU. Many threads may share one.
class MelExtractor {
 public:
  explicit MelExtractor(const MelDefinition& definition) : transform_(definition.transform(cpu)) {}

  // [frames_for(samples), n_mels]
  std::vector<float> mel_of(std::span<const float> samples) const;

  // `count` of those frames from `first`, at a cost that does not grow with the recording.
  std::vector<float> frames_of(std::span<const float> samples, Index first, Index count) const;

 private:
  friend class MelStream;

  // How far from its own hop a frame can look, mirrored samples included.
  Index reach() const { return round_up(2 * transform_.framing.window.count(), transform_.framing.hop); }

  MelTransform transform_;
};

// The mel of one recording, in pieces of any size.
class MelStream {
 public:
  explicit MelStream(const MelExtractor& extractor) : extractor_(extractor) {}

  // The frames that `piece` completes.
  std::vector<float> push(std::span<const float> piece, bool last);

 private:
  const MelExtractor& extractor_;
  std::vector<float> pending_;  // from the start of a hop
  Index next_frame_ = 0;        // within it
};

}  // namespace sonant
