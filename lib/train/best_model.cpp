#include "train/best_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/log.h"
#include "core/memory_pool.h"
#include "data/shard.h"

namespace sonant {
namespace {

constexpr const char* score_key = "score";
constexpr const char* initial_score_key = "initial_score";
constexpr const char* unprocessed_score_key = "unprocessed_score";

bool is_finite(const Tensor& tensor) {
  return std::ranges::all_of(tensor.values(), [](float value) { return std::isfinite(value); });
}

std::optional<BaselineComparison> compare_stored_scores(const ModelFile& model, const char* key, const char* name) {
  const std::optional<double> score = model.number(score_key), baseline_score = model.number(key);
  if (!score || !baseline_score) return std::nullopt;
  return BaselineComparison{name, *score, *baseline_score};
}

}  // namespace

bool is_better_model(const Measure& measure, ScoredStep candidate, std::optional<ScoredStep> best) {
  if (!best) return true;
  const bool is_in_final_stage = candidate.step >= measure.final_stage_step;
  if (is_in_final_stage != (best->step >= measure.final_stage_step)) return is_in_final_stage;
  return measure.improves(candidate.score, best->score);
}

Validation run_validation(const Recipe& recipe) {
  if (!is_finite(recipe.parameters.weights()) || !is_finite(recipe.parameters.buffers())) return {};
  const ScratchScope scratch;
  Validation validation = recipe.validate();
  Shard::expect_all_unchanged();
  return validation;
}

void BestModel::restore(const ModelFile* checkpoint) {
  const std::optional<ModelFile> model = run_.best_model();
  if (!model) return;
  if (const std::optional<double> score = model->number(score_key); score && identity_.has_comparable_scores(*model)) {
    best_ = {model->step(), *score};
    return;
  }
  if (checkpoint != nullptr && rescore(*model, *checkpoint)) return;
  const fs::path backup = run_.find_model_backup_path();
  fs::rename(run_.model(), backup);
  log_warning(run_.replace_pinned_paths(
      fmt::format("the earlier best model cannot be compared with this run's validations, so it has been renamed to {}",
                  backup.string())));
}

bool BestModel::rescore(const ModelFile& model, const ModelFile& checkpoint) {
  if (model.tables() != checkpoint.tables() || !model.has_inference_weights(recipe_.parameters)) return false;
  model.upload_present_weights(recipe_.parameters);
  const Validation validation = run_validation(recipe_);
  const std::string measure_name = recipe_.measure().name;
  const std::optional<double> score = find_metric(validation.metrics, measure_name);
  update(model.step(), validation, model.step() == 0 ? score : std::nullopt);
  checkpoint.upload_present_weights(recipe_.parameters);
  if (score) {
    log_info(fmt::format("the validation has changed, so the best model, of step {}, was scored again: {}",
                         model.step(), metrics_text({{measure_name, *score}})));
  }
  return score.has_value();
}

void BestModel::update(Index step, const Validation& validation, std::optional<double> initial_score) {
  const Measure measure = recipe_.measure();
  const std::optional<double> score = find_metric(validation.metrics, measure.name);
  if (!score || !is_better_model(measure, {step, *score}, best_)) return;
  Snapshot model(recipe_, step, SnapshotKind::best_model);
  identity_.add_to_model(model);
  model.set_number(score_key, score);
  model.set_number(initial_score_key, initial_score);
  model.set_number(unprocessed_score_key, validation.unprocessed_score);
  model.write(run_.model());
  best_ = {step, *score};
}

std::optional<BaselineComparison> compare_with_initial_model(const ModelFile& model) {
  return compare_stored_scores(model, initial_score_key, "the initial model (--init-from) on the validation split");
}

std::optional<BaselineComparison> compare_with_unprocessed_input(const ModelFile& model) {
  return compare_stored_scores(model, unprocessed_score_key, "the unprocessed input");
}

bool check_baseline(const Measure& measure, const BaselineComparison& comparison) {
  if (measure.improves(comparison.score, comparison.baseline_score)) return true;
  log_warning(
      fmt::format("the model is no better than {}: its {} is {:#.4g}, against {:#.4g}; train for more steps, or change "
                  "train.learning_rate",
                  comparison.baseline_name, measure.name, comparison.score, comparison.baseline_score));
  return false;
}

}  // namespace sonant
