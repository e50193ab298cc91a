#pragma once

#include <optional>
#include <vector>

#include "deepxi/layout.h"
#include "deepxi/mixer.h"

namespace sonant::deepxi {

// One validation or test item.
struct Example {
  Ingredients ingredients;       // without noise if `noisy` is there
  std::span<const float> noisy;  // a test item comes mixed
  std::optional<double> snr;     // if its name gave one
  std::string noise_name;
};

// The recordings of a run, checked and mapped from the cache.
class Corpus {
 public:
  Corpus(const Settings& settings, const DataSettings& data, CacheUse use);

  CorpusSummary read_all(Findings& findings);

  // Returns the split that it read.
  Split read_split(std::optional<Split> wanted, Findings& findings);

  // After `read_split`, for the split that it read.
  Index count_unusable_items() const { return unusable_count_; }
  void filter_scored_items(const ScoredItemFilter& should_keep);

  // Noise in place of speech and of noise, in items of `frames` frames.
  CorpusSummary invent(Index items, Index frames);

  const Mixer& mixer() const { return *mixer_; }
  std::vector<Example> examples(Split split) const;

 private:
  Folder read(const Place& place, const AudioLimits& limits, Findings& findings);
  void read_training_folders(Findings& findings);
  void leave_out_sources(Findings& findings);
  void hold_out(Findings& findings);
  void leave_out_trained_items(const std::vector<Hash>& training_hashes);
  void read_training(bool holds_out, Findings& findings);
  std::string describe() const;
  bool read_validation(Findings& findings);
  bool read_test(Findings& findings);
  void add_held_out_examples(const Clip& clip, std::vector<Example>& examples) const;

  const Settings& settings_;
  const DataSettings& data_;
  Layout layout_;
  CacheUse use_;
  std::optional<AudioCache> cache_;
  std::vector<float> invented_;
  std::vector<Clip> speech_, noise_, held_out_, responses_;  // a paired corpus has no `noise_`
  Index sources_left_out_ = 0, trained_left_out_ = 0;
  Index unusable_count_ = 0;  // Of the validation or test pairs that were read last.
  std::vector<Pair> valid_, test_;
  std::optional<Mixer> mixer_;
};

}  // namespace sonant::deepxi
