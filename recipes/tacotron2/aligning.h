#pragma once

#include <string>

#include "train/recipe.h"

namespace sonant::tacotron2 {

// Runs every item of the model's corpus teacher-forced, and writes its ID-durations.npy, ID-mel.npy and ID.wav: those
// of training to `output_directory`, and the others to its subdirectories valid and test, which a vocoder reads as its
// own splits. Each directory gets the mel's definition as features.yaml. Returns a table of the worst-aligned items.
std::string align(Recipe& recipe, const fs::path& output_directory, bool force);

}  // namespace sonant::tacotron2
