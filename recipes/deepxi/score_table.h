#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metrics/speech_scores.h"
#include "train/evaluation.h"

namespace sonant::deepxi {

struct ItemScores {
  std::optional<SpeechScores> processed, unprocessed;
  std::optional<double> snr;
  std::string noise_name;
};

Scores mean_of(const std::string& name, const std::vector<ItemScores>& items);

// The means overall, by noise and by SNR. A DataError if no item could be scored.
Evaluation tabulate(const std::string& name, const std::vector<ItemScores>& items);

}  // namespace sonant::deepxi
