#pragma once

#include <vector>

#include "transducer/beam.h"
#include "transducer/network.h"

namespace sonant::transducer {

struct Transcript {
  std::vector<Id> symbols;
  double log_probability = 0;
  bool is_capped = false;  // see Hypothesis
};

// For each item of encoded [batch, frames, joint], the last hypotheses of its beam, best first. None has more symbols
// than the item's `most_symbols`, and none depends on the other items.
std::vector<std::vector<Transcript>> search(const Network& network, const Sequence& encoded,
                                            const std::vector<Index>& most_symbols, const SearchSettings& settings);

}  // namespace sonant::transducer
