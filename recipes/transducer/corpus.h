#pragma once

#include <span>
#include <vector>

#include "data/loaded_splits.h"
#include "train/recipe.h"
#include "transducer/alphabet.h"
#include "transducer/features.h"

namespace sonant::transducer {

// An utterance that passed every check.
struct Item {
  Utterance utterance;  // its tokens lack the characters that the alphabet does
  std::u32string spoken;
  Index frames = 0;
  std::span<const float> features;  // [frames, bands]; empty under CacheUse::read_only
  Hash content = 0;
};

// Returns the item's hash in the corpus's identity, which covers its audio and text.
Hash compute_identity_hash(const Item& item);

// The utterances of a run, checked, with their features mapped from the cache.
class Corpus {
 public:
  // Holds a validation split out if there is none. The alphabet learns the characters of the training split.
  Corpus(const Settings& settings, const DataSettings& data, Index seed, WantedSplits wanted, CacheUse use,
         Alphabet& alphabet, Findings& findings);

  CorpusSummary summary(const Alphabet& alphabet) const;

  const LoadedSplits<Item>& splits() const { return splits_; }
  Index left_out() const { return splits_.get_left_out_count(); }

 private:
  std::vector<std::optional<Item>> load(std::vector<Utterance> utterances, const Alphabet& alphabet,
                                        Findings& findings);
  void encode(Alphabet& alphabet, Findings& findings);

  const Settings& settings_;
  FeatureExtractor extractor_;
  AudioCache cache_;
  LoadedSplits<Item> splits_;
};

}  // namespace sonant::transducer
