#pragma once

#include <limits>
#include <span>
#include <string>
#include <vector>

#include "core/random.h"
#include "deepxi/augmenter.h"
#include "deepxi/settings.h"
#include "ops/sequence.h"
#include "train/recipe.h"

namespace sonant::deepxi {

// Speech, noise of the same length, and the SNR to mix them at. The mixing itself happens on the device.
struct Ingredients {
  std::span<const float> speech;
  Stretch noise;
  double snr = 0;
  std::string id;
};

// In place of an SNR, for noise that keeps its level.
constexpr double as_recorded = std::numeric_limits<double>::infinity();

// The tensors of a batch, by name.
struct MixtureTensors {
  explicit MixtureTensors(const std::vector<Tensor>& tensors);

  Sequence speech, noise;  // [batch, samples]
  Tensor frame_counts, snr;
  AugmentationTensors augmentation;
  Tensor band_gains;  // [batch, bins], or absent
};

// Rows are padded to `samples`. The one count is of frames and bins for the xi target, and of utterances for the mask.
Batch collate(const std::vector<Ingredients>& rows, Index samples, const Settings& settings);

// Draws training mixtures. Speech and noise are both drawn in proportion to their duration.
class Mixer {
 public:
  Mixer(std::vector<Clip> speech, std::vector<Clip> noise, const Settings& settings,
        const std::vector<Clip>& responses = {});

  // An item is one crop of one speech file; a long file makes several. These are their lengths in samples.
  std::vector<Index> lengths() const;

  Batch make_batch(const BatchRequest& request) const;

  // A crop of `speech`, a stretch of noise and an SNR; a pair keeps its own noise unless it is to be remixed.
  Ingredients draw(const Clip& speech, Random random) const;

  // `samples` of the file `speech`, with a random segment of noise and a random SNR.
  Ingredients sample_noise(const Clip& speech, std::span<const float> samples, Random random) const;

 private:
  Index crop_of(const Clip& speech) const;

  std::vector<Clip> speech_;
  NoisePool noise_;
  Augmenter augmenter_;
  const Settings& settings_;
  std::vector<Index> clip_of_item_;
  Index longest_crop_ = 0;
};

}  // namespace sonant::deepxi
