#pragma once

#include <vector>

#include "audio/mel_definition.h"
#include "hifigan/discriminators.h"

// Each loss is the sum [1] over the items of a mean for each.
namespace sonant::hifigan {

// Least squares, for judgements of `items` recordings followed by as many generated waveforms.
Tensor discriminator_loss(const std::vector<Judgement>& both, Index items);
Tensor adversarial_loss(const std::vector<Judgement>& generated, Index items);
Tensor feature_loss(const std::vector<Judgement>& generated, const std::vector<Judgement>& real, Index items);

// Between waveforms [batch, samples].
class SpectralLosses {
 public:
  SpectralLosses(MelDefinition definition, Device device);

  // The bands reach to half the sample rate, so the generator learns what lies above its input.
  Tensor mel(const Tensor& generated, const Tensor& real) const;
  // With windows of a quarter, a half and all of the mel's transform.
  Tensor spectral(const Tensor& generated, const Tensor& real) const;

 private:
  MelTransform transform_;
  std::vector<Framing> resolutions_;
};

}  // namespace sonant::hifigan
