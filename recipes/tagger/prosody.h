#pragma once

#include "tagger/model.h"
#include "train/recipe.h"

namespace sonant::tagger {

// Each Mandarin text with its predicted break marks. The marks that it has stay, and the others are chosen to fit them.
// A # that is no mark is a TextError.
std::vector<std::string> add_breaks(const Model& model, const std::vector<std::string>& texts);

// The model of `recipe`, or a UsageError if it was not trained on breaks.
const Model& prosody_model(const Recipe& recipe);

}  // namespace sonant::tagger
