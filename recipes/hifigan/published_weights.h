#pragma once

#include "data/column_statistics.h"
#include "nn/parameters.h"
#include "train/foreign_weights.h"

// The tensors of the authors' checkpoints, or of another PyTorch model with their layout.
namespace sonant::hifigan {

ForeignWeights published_weights(const StoredTensors& tensors);

bool has_discriminators(const ForeignWeights& weights);

// All but the generator's statistics.
void load_published(ForeignWeights& weights, const Parameters& parameters);

// Hugging Face's generator has them; the authors' takes its mel as it is.
ColumnStatistics take_statistics(ForeignWeights& weights, Index bands);

}  // namespace sonant::hifigan
