#pragma once

#include <set>
#include <string>

#include "io/safetensors.h"
#include "nn/parameters.h"

namespace sonant::tacotron2 {

// Fills `parameters` from a Tacotron 2 under NVIDIA's or torchaudio's names, and returns the names that it had no use
// for. A tensor that is missing or has another shape than the settings give is a UsageError with both.
std::set<std::string> load_torch_weights(const StoredTensors& tensors, const Parameters& parameters);

}  // namespace sonant::tacotron2
