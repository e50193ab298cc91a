#pragma once

#include "hifigan/corpus.h"
#include "hifigan/vocoder.h"

// Both resynthesise the first half minute of each clip from its mel.
namespace sonant::hifigan {

// Of a few clips, spread over the split.
Validation validate(const Vocoder& vocoder, const std::vector<Clip>& clips);

// Allocates what `validate` does for the longest clips, without computing on the CPU.
void try_validation(const Vocoder& vocoder, const std::vector<Clip>& clips);

// With Griffin-Lim as the baseline.
Evaluation evaluate(const Vocoder& vocoder, const std::vector<Clip>& clips, const std::string& split);

}  // namespace sonant::hifigan
