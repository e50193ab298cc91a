#pragma once

#include "tacotron2/corpus_checks.h"

namespace sonant::tacotron2 {

// Gives each item its speaker's id. An open vocabulary takes the new names, sorted. With a closed one, an item of an
// unknown speaker is an error and is left out, unless the model has only one voice.
void assign_speakers(Splits& splits, Vocabulary& vocabulary, Findings& findings);

// The first few, such as "ann, bo and 3 more".
std::string some_of(const std::vector<std::string>& names, Index most);

}  // namespace sonant::tacotron2
