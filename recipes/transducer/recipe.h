#pragma once

#include <optional>

#include "transducer/model.h"

namespace sonant::transducer {

class Transducer final : public Recipe {
 public:
  void declare() override { settings_.declare(schema); }

  void restore_tables(const Tables& tables, bool may_grow) override { alphabet_ = Alphabet(tables, may_grow); }
  Tables tables() const override { return alphabet_.tables(); }

  CorpusSummary read_corpus(CacheUse use, Findings& findings) override;
  void read_split(std::optional<Split> split, Findings& findings) override;
  Index count_unusable_items() const override { return corpus_->left_out(); }
  void filter_scored_items(const ScoredItemFilter& should_keep) override;
  CorpusSummary invent_corpus(const Workload& workload) override;

  void build_model() override { model_.emplace(parameters, settings_, alphabet_.size()); }
  void on_device() override { model_->read_statistics(); }
  void fit_to_corpus() override;

  std::vector<Phase> phases() const override;
  Batch make_batch(const BatchRequest& request) const override;

  Measure measure() const override { return {"wer", false}; }
  Validation validate() const override;
  void try_validation() const override;
  Evaluation evaluate() const override;

  const Alphabet& alphabet() const { return alphabet_; }
  const Model& model() const { return *model_; }

 private:
  void train_on(std::span<const Item> items);

  Settings settings_;
  Alphabet alphabet_;
  std::optional<Corpus> corpus_;
  Split scored_split_ = Split::valid;
  std::vector<Item> scored_items_;
  std::vector<float> invented_features_;
  std::vector<Item> invented_items_;
  std::span<const Item> training_items_;
  Padding longest_;
  std::optional<Model> model_;
};

RecipeFamily family();

}  // namespace sonant::transducer
