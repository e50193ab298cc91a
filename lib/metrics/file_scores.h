#pragma once

#include <optional>

#include "io/files.h"
#include "metrics/speech_scores.h"

namespace sonant {

struct FileScores {
  std::optional<SpeechScores> scores;
  Index sample_rate = 0;  // of the clean file, and of the two counts below
  Index delay = 0;        // by which the processed file lagged; negative if it led
  Index cut_samples = 0;  // by which the lengths differed, apart from the delay and the rounding of resampling
};

// Scores `processed` against `clean` at the clean file's rate, in memory that does not depend on their length. The part
// that both files contain is scored. Throws a DataError if their lengths differ by 32 ms or more, apart from the delay.
FileScores score_file_pair(const fs::path& clean, const fs::path& processed, bool removes_delay);

}  // namespace sonant
