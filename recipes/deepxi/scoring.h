#pragma once

#include <vector>

#include "deepxi/corpus.h"
#include "deepxi/model.h"

namespace sonant::deepxi {

// The loss and scores of the validation split, and its first few items to hear and see.
Validation validate(const Model& model, const std::vector<Example>& examples);

// Validates the longest example if it is unusually long: its waveforms are the only memory that grows with its length.
void try_validation(const Model& model, const std::vector<Example>& examples);

struct EvaluationOptions {
  std::vector<GainChoice> gains{GainChoice()};
  fs::path folder;  // for a report, if one is wanted
};

// The first gain's scores overall, by noise and by SNR, beside those of the unprocessed input; and each gain's overall.
Evaluation evaluate(const Model& model, const std::vector<Example>& examples, const std::string& split,
                    const EvaluationOptions& options);

}  // namespace sonant::deepxi
