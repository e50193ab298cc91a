#pragma once

#include "tagger/model.h"
#include "train/evaluation.h"

namespace sonant::tagger {

// Its items are sentences overall, gold spans for a type, and tokens for a confusion.
Evaluation score(const Model& model, std::span<const TaggedSentence> sentences, const std::string& split);

}  // namespace sonant::tagger
