#pragma once

#include <vector>

#include "core/tensor.h"
#include "deepxi/noise_pool.h"
#include "deepxi/settings.h"

namespace sonant::deepxi {

// What a batch's augmentations need on the device. They are absent when all are off.
struct AugmentationTensors {
  Tensor levels;            // [batch], amplitude ratios
  Tensor more_noises;       // [batch, noises, samples], or [1] if there is only ever one noise
  Tensor noise_powers;      // [batch, noises], relative to the first noise
  Tensor responses;         // [batch, taps], with one tap if there is no reverberation
  Tensor taps, early_taps;  // [batch]: of each whole response, and of the part that the target keeps
};

// Draws augmentations, and copies their material. The arithmetic is in mixture.h.
class Augmenter {
 public:
  Augmenter(const std::vector<Clip>& responses, const Settings& settings);

  // The members of AugmentationTensors in their order, or nothing. Row i has lengths[i] samples, and draws from
  // randoms[i].
  std::vector<Tensor> draw(const std::vector<Index>& lengths, Index samples, const std::vector<Random>& randoms,
                           const NoisePool& noise) const;

  // Each row's filter as amplitude gains [batch, bins], or an absent tensor if band limiting is off.
  Tensor sample_band_gains(const std::vector<Random>& randoms) const;

 private:
  struct Response {
    std::span<const float> taps;  // from just before the direct sound
    float scale;                  // to unit energy
  };

  const Settings& settings_;
  std::vector<Response> responses_;
  Index longest_response_ = 1;
};

}  // namespace sonant::deepxi
