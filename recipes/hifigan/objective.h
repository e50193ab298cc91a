#pragma once

#include "hifigan/generator.h"
#include "hifigan/losses.h"
#include "train/recipe.h"

namespace sonant::hifigan {

// The updates of a step whose tensors are mels [batch, frames, bands] and their waveforms [batch, samples]. Without
// `discriminators` every step is a spectral one. The arguments must outlive the result.
std::vector<Phase> training_phases(const Generator& generator, const Discriminators* discriminators,
                                   const SpectralLosses& losses, const LossSettings& settings);

}  // namespace sonant::hifigan
