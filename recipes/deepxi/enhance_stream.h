#pragma once

#include "deepxi/gain.h"
#include "train/recipe.h"

namespace sonant::deepxi {

// Enhances raw mono 16-bit little-endian PCM from standard input to standard output, until either is closed. Each hop
// is written as soon as it is finished. The input may have a WAV header, and the output never has one.
void enhance_stream(const Recipe& recipe, Index sample_rate, const GainChoice& choice);

}  // namespace sonant::deepxi
