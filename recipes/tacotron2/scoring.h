#pragma once

#include <string>
#include <vector>

#include "tacotron2/voice.h"

namespace sonant::tacotron2 {

// The teacher-forced loss and focus of all items, free-running metrics of 32 items spread over the split, and samples
// of two of those.
Validation validate(const Voice& voice, const std::vector<Item>& split);

// All of those figures, of all items, and by speaker.
Evaluation evaluate(const Voice& voice, const std::vector<Item>& items, const std::string& split);

}  // namespace sonant::tacotron2
