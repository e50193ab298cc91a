#pragma once

#include <functional>

#include "train/recipe.h"

namespace sonant::transducer {

// Hands `write` the name and the text of each audio file that `inputs` name, in their order. The name is the stem,
// or the whole path if several files share that. A faulty file is logged and passed over, and ends in a DataError.
void transcribe_files(const Recipe& recipe, const std::vector<fs::path>& inputs,
                      const std::function<void(const std::string& name, const std::string& text)>& write);

}  // namespace sonant::transducer
