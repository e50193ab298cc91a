#include "train/model_evaluation.h"

#include <fmt/format.h>

#include <ranges>

#include "core/log.h"
#include "core/wording.h"
#include "train/best_model.h"
#include "train/setup.h"

namespace sonant {
namespace {

constexpr Index max_listed_ids = 5;

struct TrainingOverlap {
  Index item_count = 0;
  std::vector<std::string> trained_ids;
  bool is_removed = false;
};

TrainingOverlap remove_trained_items(Recipe& recipe, const ModelFile& model, bool includes_trained) {
  const std::optional<std::set<Hash>> hashes = read_training_hashes(model);
  if (!hashes) {
    log_info(fmt::format(
        "{} does not record its training items, so the split is not checked for them; a run directory records them",
        model.path().string()));
    return {};
  }
  const auto is_trained = [&](const ScoredItem& item) {
    return hashes->contains(item.content) || (item.identity_hash && hashes->contains(*item.identity_hash));
  };
  TrainingOverlap overlap;
  recipe.filter_scored_items([&](const ScoredItem& item) {
    ++overlap.item_count;
    if (is_trained(item)) overlap.trained_ids.push_back(item.id);
    return true;
  });
  const Index trained_count = std::ssize(overlap.trained_ids);
  if (trained_count == 0) return overlap;
  overlap.is_removed = !includes_trained && trained_count < overlap.item_count;
  if (overlap.is_removed) recipe.filter_scored_items(std::not_fn(is_trained));
  log_warning(fmt::format("the model was trained on {} of the split's {} ({}{}); {}", with_commas(trained_count),
                          counted(overlap.item_count, "item"),
                          fmt::join(overlap.trained_ids | std::views::take(max_listed_ids), ", "),
                          trained_count > max_listed_ids ? ", ..." : "",
                          overlap.is_removed ? "they are not scored, unless you add --include-trained"
                                             : "these are not held-out scores, which need other items"));
  return overlap;
}

void compare_with_baselines(Evaluation& evaluation, const Measure& measure, const ModelFile& model) {
  std::vector<BaselineComparison> comparisons;
  const std::optional<double> score = find_metric(evaluation.overall.metrics, measure.name),
                              baseline_score = find_metric(evaluation.overall.baseline, measure.name);
  if (evaluation.must_beat_baseline && score && baseline_score)
    comparisons.push_back({evaluation.baseline_name, *score, *baseline_score});
  if (const std::optional<BaselineComparison> initial = compare_with_initial_model(model))
    comparisons.push_back(*initial);
  for (const BaselineComparison& comparison : comparisons)
    evaluation.beats_baseline = check_baseline(measure, comparison) && evaluation.beats_baseline.value_or(true);
}

}  // namespace

Evaluation evaluate_model(Recipe& recipe, const ModelFile& model, const EvaluationRequest& request,
                          const std::function<Evaluation()>& compute_scores) {
  Findings diagnostics;
  recipe.read_split(request.split, diagnostics);
  settle(diagnostics, recipe.data.on_error);
  const Index unusable_count = recipe.count_unusable_items();
  const TrainingOverlap overlap = remove_trained_items(recipe, model, request.includes_trained);

  Evaluation evaluation = compute_scores();
  evaluation.add_left_out(unusable_count, "for the errors or warnings above");
  evaluation.trained_item_count = std::ssize(overlap.trained_ids);
  if (overlap.is_removed) {
    evaluation.add_left_out(evaluation.trained_item_count, "used in training");
  } else if (evaluation.trained_item_count > 0) {
    std::string& split_name = evaluation.overall.name;
    split_name = evaluation.trained_item_count == overlap.item_count ? "train" : split_name + "+train";
  }
  compare_with_baselines(evaluation, recipe.measure(), model);
  return evaluation;
}

}  // namespace sonant
