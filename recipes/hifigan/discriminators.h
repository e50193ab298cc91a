#pragma once

#include <vector>

#include "hifigan/normed_convolution.h"
#include "hifigan/settings.h"

namespace sonant::hifigan {

// What one discriminator made of a batch. Each tensor has the items' cells one item after another.
struct Judgement {
  std::vector<Tensor> features;  // of each hidden layer, before its leaky ReLU
  Tensor scores;
};

// The multi-period and the multi-scale discriminator.
class Discriminators {
 public:
  Discriminators(const Scope& scope, const DiscriminatorSettings& settings);

  // Of waveforms [batch, samples]: one for each period, then one for each scale.
  std::vector<Judgement> operator()(const Tensor& waveforms) const;

 private:
  using Layers = std::vector<NormedConvolution>;

  std::vector<Index> periods_;
  std::vector<Layers> of_periods_, of_scales_;
};

}  // namespace sonant::hifigan
