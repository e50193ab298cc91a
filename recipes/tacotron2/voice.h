#pragma once

#include <functional>
#include <span>
#include <vector>

#include "metrics/alignment.h"
#include "tacotron2/batches.h"
#include "tacotron2/settings.h"

namespace sonant::tacotron2 {

// What the model made of one sentence.
struct Speech {
  std::vector<float> mel;      // [frames, bands], not standardised
  std::vector<float> weights;  // of the attention, [steps, tokens]
  Index frames = 0, steps = 0, tokens = 0;
  bool stopped = true;  // if not, it ran into the limit on its length

  Alignment alignment(Index reduction) const { return {weights, steps, tokens, reduction}; }
};

// The network with its feature statistics: its losses, and its two ways of running.
class Voice {
 public:
  Voice(Parameters& parameters, const Settings& settings, const Dimensions& dimensions);

  // Once the parameters are on their device, and whenever the stored statistics have changed.
  void read_statistics();
  void set_statistics(const ColumnStatistics& statistics);

  Batch collate(std::span<const Item* const> items, Padding padding) const;

  // The terms of the loss, and their sums over a batch.
  std::vector<LossTerm> loss_terms() const;
  std::vector<Tensor> loss_sums(const TeacherTensors& batch, const Prediction& prediction) const;
  Prediction predict(const TeacherTensors& batch, const Mode& mode) const;

  // Teacher-forced: calls use(place in `items`, speech) for each, a batch at a time, and returns the mean loss.
  double follow(std::span<const Item> items, const std::function<void(Index, Speech)>& use) const;

  // Free-running, a batch at a time. A sentence's speech depends on `seed`, and not on the other sentences.
  void speak(std::span<const Sentence> sentences, Index seed, const std::function<void(Index, Speech)>& use) const;

  // The most frames that a sentence may have: a second, and a quarter of one for each token.
  Index frame_limit(Index tokens) const;

  const Settings& settings() const { return settings_; }
  Device device() const { return mean_.device(); }

 private:
  std::vector<Speech> decode(std::span<const Sentence> sentences, const Mode& mode) const;
  void refine(Speech& speech, const Mode& mode) const;

  const Settings& settings_;
  Network network_;
  const Tensor &mean_, &deviation_;
  ColumnStatistics statistics_;
};

}  // namespace sonant::tacotron2
