#pragma once

#include <span>
#include <vector>

#include "transducer/settings.h"

namespace sonant::transducer {

// Varies the features [frames, bands] of a training utterance.
class Augmenter {
 public:
  explicit Augmenter(const Settings& settings);

  // Speed perturbation (Ko and others, 2015), made on the mels: playing faster shortens the time axis and raises every
  // frequency by one factor. So any factor costs the same, and the cache holds each utterance once.
  std::vector<float> perturbed(std::span<const float> features, Random random) const;
  Index most_frames_from(Index frames) const;

  // SpecAugment (Park and others, 2019), on standardised features.
  void mask(std::span<float> features, Random random) const;

 private:
  AugmentSettings augment_;
  Index bands_;
  double frames_per_second_;
  std::vector<double> centres_;  // of the bands, in bins
};

}  // namespace sonant::transducer
