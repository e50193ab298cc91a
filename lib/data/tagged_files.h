#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/tagged_corpus.h"

namespace sonant {

// Names under data.root. An empty one means that the corpus lacks the split.
struct TaggedFileNames {
  std::vector<std::string> training_parts;  // such as train-a and train-b, in the order in which they are read
  std::string valid, test;
};

// The names that `settings` gives. Without data.train, the others are found by a word in their names.
// Returns nothing after a fatal diagnostic.
std::optional<TaggedFileNames> find_tagged_files(const fs::path& root, const TaggedCorpusSettings& settings,
                                                 WantedSplits wanted, Findings& findings);

}  // namespace sonant
