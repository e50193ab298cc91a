#pragma once

#include <optional>

#include "deepxi/corpus.h"
#include "deepxi/model.h"
#include "deepxi/scoring.h"

namespace sonant::deepxi {

class DeepXi final : public Recipe {
 public:
  void declare() override { settings_.declare(schema); }
  std::vector<std::string> list_legacy_settings() const override;

  CorpusSummary read_corpus(CacheUse use, Findings& findings) override;
  void read_split(std::optional<Split> split, Findings& findings) override;
  Index count_unusable_items() const override { return corpus_->count_unusable_items(); }
  void filter_scored_items(const ScoredItemFilter& should_keep) override { corpus_->filter_scored_items(should_keep); }
  CorpusSummary invent_corpus(const Workload& workload) override;

  void build_model() override { model_.emplace(parameters, settings_); }
  void on_device() override { model_->place_on(parameters.device()); }
  void fit_to_corpus() override { model_->fit_statistics(corpus_->mixer(), train.seed); }

  std::vector<Phase> phases() const override;
  Batch make_batch(const BatchRequest& request) const override { return corpus_->mixer().make_batch(request); }

  Measure measure() const override { return {"si_sdr", true}; }
  Validation validate() const override;
  void try_validation() const override { deepxi::try_validation(*model_, corpus_->examples(Split::valid)); }
  Evaluation evaluate() const override { return evaluate_with({}); }
  Evaluation evaluate_with(const EvaluationOptions& options) const;

  const Model& model() const { return *model_; }

 private:
  Settings settings_;
  std::optional<Corpus> corpus_;
  Split split_ = Split::valid;
  std::optional<Model> model_;
};

RecipeFamily family();

}  // namespace sonant::deepxi
