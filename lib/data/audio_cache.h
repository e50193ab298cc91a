#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/types.h"
#include "data/audio_stretch.h"
#include "io/files.h"
#include "io/hash.h"

namespace sonant {

// What a recipe keeps of each recording.
struct FeatureDefinition {
  std::string key;  // every setting that changes the result, as text; the sample rate is added to it
  Index sample_rate = 0;
  // From the mono waveform at `sample_rate`; called on several threads at once. Without it, the waveform is kept.
  std::function<std::vector<float>(std::span<const float>)> compute;
  // In place of decoding, for files that hold numbers of another kind. It reports a faulty one as an AudioError.
  std::function<MonoAudio(const fs::path&)> read;
};

// What decoding one file showed.
struct Recording {
  std::string problem, detail, fix;  // an AudioError's, if it could not be read; then nothing below is set

  Hash content = 0;  // of the mono mix and its rate, so the same whatever the lossless container
  Index source_rate = 0, source_channels = 0;
  Index samples = 0;  // at the definition's rate
  float peak = 0;     // of the mono mix

  Index feature_count = 0;
  std::span<const float> features;  // mapped from disk while the cache lives; empty under CacheUse::read_only
};

// Both give the same counts, but read_only computes what the cache lacks without writing anything.
enum class CacheUse { read_only, fill };

// $XDG_CACHE_HOME/sonant, or ~/.cache/sonant.
fs::path default_cache_folder();

// Decodes each file once, and remembers what it showed and its features for as long as the file is unchanged.
class AudioCache {
 public:
  // `is_legacy` is data.legacy_audio.
  AudioCache(const fs::path& folder, FeatureDefinition definition, CacheUse use, bool is_legacy = false);
  ~AudioCache();

  bool is_legacy() const;

  // One Recording for each path, in order. Unknown and changed files are decoded in parallel.
  std::vector<Recording> load(const std::vector<fs::path>& paths);

  // The same, with each stretch as if it were a file. A file is decoded once, however many stretches it has.
  std::vector<Recording> load_stretches(const std::vector<AudioStretch>& stretches);

  // Over all calls: the files that were decoded, and the answers that took no decoding of their own.
  Index decoded() const;
  Index reused() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sonant
