#pragma once

#include "io/files.h"
#include "train/evaluation.h"

namespace sonant::deepxi {

// Scores processed speech against clean, at the clean file's rate: two files, or two directories that
// `pair_directories` pairs. With `removes_delay`, each processed file's delay is reported and removed first.
Evaluation score_files(const fs::path& clean, const fs::path& processed, bool removes_delay);

}  // namespace sonant::deepxi
