#pragma once

#include "transducer/model.h"

namespace sonant::transducer {

// The units of the word error rate: words between spaces, and each character of a script that has no spaces.
std::vector<std::string> split_scored_words(std::u32string_view text);

// Error rates of words and of characters, overall and by speaker, and the utterances with the most wrong words.
Evaluation evaluate(const Model& model, const Alphabet& alphabet, std::span<const Item> items,
                    const std::string& split);

Validation validate(const Model& model, const Alphabet& alphabet, std::span<const Item> items);

// What to say when the search has met its limits in `count` of the things that `noun` names.
std::string capped_warning(Index count, const std::string& noun, const std::string& first);

}  // namespace sonant::transducer
