#pragma once

#include <functional>
#include <optional>

#include "train/model_file.h"

namespace sonant {

struct EvaluationRequest {
  std::optional<Split> split;     // By default the test split, if there is one.
  bool includes_trained = false;  // Also score the items that the model was trained on.
};

// Reads the requested split, removes the items that `model` was trained on, calls `compute_scores`, and completes its
// result with the counts of omitted items and the comparison with the baseline. `recipe` holds `model`.
Evaluation evaluate_model(Recipe& recipe, const ModelFile& model, const EvaluationRequest& request,
                          const std::function<Evaluation()>& compute_scores);

}  // namespace sonant
