#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "data/audio_cache.h"
#include "data/transcribed_corpus.h"

namespace sonant {

// One Recording for each utterance, in order: its file, or its segment of one.
std::vector<Recording> load_audio(std::span<const Utterance> utterances, AudioCache& cache);

// Reads utterances from their files, giving the samples that the cache's features were computed from.
class WaveformReader {
 public:
  // `is_legacy` is data.legacy_audio.
  explicit WaveformReader(Index sample_rate, bool is_legacy = false)
      : sample_rate_(sample_rate), is_legacy_(is_legacy) {}

  // Thread-safe. Segments of one recording that are read one after another decode it once.
  std::vector<float> read(const Utterance& utterance) const;

 private:
  std::shared_ptr<const MonoAudio> segmented_recording(const AudioStretch& stretch) const;

  Index sample_rate_;
  bool is_legacy_;
  mutable std::mutex mutex_;
  mutable AudioStretch last_stretch_;
  mutable std::shared_ptr<const MonoAudio> last_recording_;
};

}  // namespace sonant
