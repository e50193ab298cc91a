#pragma once

#include <string>
#include <vector>

#include "data/findings.h"
#include "io/files.h"

namespace sonant {

struct WordVectors {
  std::vector<std::string> words;
  Index width = 0;
  std::vector<float> values;  // [words, width]
};

// The first `limit` vectors of a text file as GloVe or word2vec writes it. A faulty line is reported and left out,
// and the number of vectors after the limit is a warning.
WordVectors read_word_vectors(const fs::path& path, Index limit, Findings& findings);

}  // namespace sonant
