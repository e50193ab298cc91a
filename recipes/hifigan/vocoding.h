#pragma once

#include "audio/mel_definition.h"
#include "train/recipe.h"

namespace sonant::hifigan {

// Writes a WAV file for each .npy mel or audio file that `inputs` name; plan_conversions gives the paths. A mel that
// does not fit the model stops it before anything is written. An unreadable file is reported, and causes a DataError at
// the end.
void vocode_files(const Recipe& recipe, const std::vector<fs::path>& inputs, const fs::path& output_directory,
                  bool force);

// For the mels of a voice; a UsageError unless `given` is the model's own definition.
MelToSound vocoder_for(const Recipe& recipe, const MelDefinition& given);

}  // namespace sonant::hifigan
