#pragma once

#include <optional>
#include <string>

#include "train/run_folder.h"
#include "train/run_identity.h"

namespace sonant {

struct ScoredStep {
  Index step = 0;
  double score = 0;
};

// Whether `candidate` is a better model than `best`.
bool is_better_model(const Measure& measure, ScoredStep candidate, std::optional<ScoredStep> best);

// Validates the current weights. The result has no metrics if a weight is not finite.
Validation run_validation(const Recipe& recipe);

// The run's model.safetensors, which can be newer than its newest checkpoint. Only rank 0 has one.
class BestModel {
 public:
  BestModel(const RunFolder& run, const Recipe& recipe, const RunIdentity& identity)
      : run_(run), recipe_(recipe), identity_(identity) {}

  // Reads the existing file. If its score is not comparable with this run's, the model is validated again, after
  // which the recipe has the weights of `checkpoint` again. Without a checkpoint the file is renamed instead.
  void restore(const ModelFile* checkpoint);

  // Writes the recipe's weights after `step` steps if `validation` shows that they are the best so far.
  void update(Index step, const Validation& validation, std::optional<double> initial_score);

  const std::optional<ScoredStep>& get() const { return best_; }

 private:
  bool rescore(const ModelFile& model, const ModelFile& checkpoint);

  const RunFolder& run_;
  const Recipe& recipe_;
  const RunIdentity& identity_;
  std::optional<ScoredStep> best_;
};

// The comparison of a model's score with that of a baseline that it should beat.
struct BaselineComparison {
  std::string baseline_name;
  double score = 0, baseline_score = 0;
};

// From the validation scores that a best model stores. Each returns nothing if the model has no such baseline.
std::optional<BaselineComparison> compare_with_initial_model(const ModelFile& model);
std::optional<BaselineComparison> compare_with_unprocessed_input(const ModelFile& model);

// Returns whether the model beats the baseline, and logs a warning if it does not.
bool check_baseline(const Measure& measure, const BaselineComparison& comparison);

}  // namespace sonant
