#pragma once

#include <span>
#include <vector>

#include "data/column_statistics.h"
#include "train/recipe.h"
#include "transducer/augmenter.h"
#include "transducer/corpus.h"
#include "transducer/search.h"

namespace sonant::transducer {

using Features = std::span<const float>;  // [frames, bands], from a FeatureExtractor

struct Padding {
  Index frames = 0, labels = 0;
};

// A network, with the statistics of its features.
class Model {
 public:
  Model(Parameters& parameters, const Settings& settings, Index symbols);

  const Settings& settings() const { return settings_; }
  Device device() const { return mean_.device(); }

  void set_statistics(ColumnStatistics statistics);
  void read_statistics();

  // Augmented. With buckets, nothing is padded beyond what the `longest` item can become.
  Batch training_batch(std::span<const Item> items, const BatchRequest& request, Padding longest) const;

  std::vector<LossTerm> loss_terms() const;
  // Of a batch's tensors. Without `draws` there is no dropout, and no CTC loss.
  std::vector<Tensor> loss_sums(const std::vector<Tensor>& batch, const Draws* draws) const;

  // The transducer's loss for each symbol.
  double mean_loss(std::span<const Item> items) const;

  // The best transcript of each. Utterances of like length share a batch, which changes no result.
  std::vector<Transcript> recognize(std::span<const Features> utterances) const;

 private:
  Index frames_of(Features features) const { return std::ssize(features) / settings_.mel.n_mels; }
  Sequence standardized(std::span<const Features> utterances, Index padded_frames) const;
  std::vector<Tensor> collate(std::span<const Features> utterances, const std::vector<std::vector<Id>>& texts,
                              Padding padding) const;
  void for_each_batch(std::span<const Features> utterances,
                      const std::function<void(std::span<const Index>, std::span<const Features>)>& visit) const;

  const Settings& settings_;
  Network network_;
  Augmenter augmenter_;
  const Tensor &mean_, &deviation_;
  ColumnStatistics statistics_;  // the host's copy
};

}  // namespace sonant::transducer
