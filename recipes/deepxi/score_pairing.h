#pragma once

#include <string>
#include <vector>

#include "deepxi/names.h"
#include "io/files.h"

namespace sonant::deepxi {

struct FilePair {
  fs::path clean, processed;
  NoiseCondition noise;
  std::string condition;  // the subdirectories of `processed` that `clean` does not have, such as babble_5dB
  std::string error;      // why there is no `clean`
};

// One pair for each audio file below `processed_directory`. Its reference has the same stem, a beginning of it that an
// underscore follows, or the same _fileid_N. The subdirectories of one file must include those of the other.
std::vector<FilePair> pair_directories(const fs::path& clean_directory, const fs::path& processed_directory);

}  // namespace sonant::deepxi
