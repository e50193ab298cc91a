#pragma once

#include <string>
#include <vector>

#include "deepxi/gain.h"
#include "train/recipe.h"

namespace sonant::deepxi {

// What can be written beside the audio: the a priori SNR in dB, the gain that was applied, and the noise's power.
inline const std::vector<std::string> array_names{"xi", "mask", "noise"};

// Writes a WAV file for each file that `inputs` name, with its rate, length, channels, bit depth and Broadcast WAV
// metadata, and <stem>.<name>.npy beside it for each of `arrays`. plan_conversions gives the paths. A file that cannot
// be read does not stop the others, and causes a DataError at the end.
void enhance_files(const Recipe& recipe, const std::vector<fs::path>& inputs, const fs::path& output_directory,
                   const GainChoice& choice = {}, const std::vector<std::string>& arrays = {}, bool force = false);

}  // namespace sonant::deepxi
