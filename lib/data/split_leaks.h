#pragma once

#include <array>
#include <vector>

#include "data/transcribed_corpus.h"
#include "io/hash.h"

namespace sonant {

struct HashedUtterance {
  const Utterance* utterance = nullptr;
  Hash content = 0;
};

// Warns of each validation or test utterance whose audio is also in an earlier split: the same samples, or a segment
// that covers most of it. `splits` are the training, validation and test splits.
void warn_of_leaks(const std::array<std::vector<HashedUtterance>, 3>& splits, const fs::path& root, Findings& findings);

}  // namespace sonant
