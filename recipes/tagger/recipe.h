#pragma once

#include "tagger/model.h"
#include "train/recipe.h"

namespace sonant::tagger {

class Tagger final : public Recipe {
 public:
  void declare() override { settings_.declare(schema); }
  std::vector<std::string> list_legacy_settings() const override {
    return {"data.detect_layout=false", "data.normalize_labels=false"};
  }
  std::vector<std::string> list_embedded_file_keys() const override { return {"data.vectors"}; }

  void restore_tables(const Tables& tables, bool may_grow) override;
  Tables tables() const override;

  CorpusSummary read_corpus(CacheUse use, Findings& findings) override;
  void read_split(std::optional<Split> split, Findings& findings) override;
  Index count_unusable_items() const override {
    return (has_test_split() ? corpus_.test : corpus_.valid).unusable_count;
  }
  void filter_scored_items(const ScoredItemFilter& should_keep) override;
  CorpusSummary invent_corpus(const Workload& workload) override;

  void build_model() override {
    model_->network.emplace(Scope(parameters), settings_.network, model_->features, model_->tags);
  }
  void on_device() override { model_->network->on_device(model_->tags); }
  void fit_to_corpus() override { model_->network->set_vectors(std::exchange(vector_rows_, {})); }

  std::vector<Phase> phases() const override;
  Batch make_batch(const BatchRequest& request) const override;

  Measure measure() const override { return {model_->tags.scheme() == Scheme::words ? "accuracy" : "f1", true}; }
  Validation validate() const override;
  void try_validation() const override;
  Evaluation evaluate() const override;

  const Settings& settings() const { return settings_; }
  const Model& model() const { return *model_; }

 private:
  void start_model(TagSet tags);
  void read_splits(WantedSplits wanted, Findings& findings);
  bool has_test_split() const { return !corpus_.test.sentences.empty(); }
  void normalize_split(TaggedSplit& split, Findings& findings) const;
  void check_scored_splits(Findings& findings);
  void load_vectors(Findings& findings);
  void train_on(std::span<const TaggedSentence> sentences);
  Item with_features_hidden(Item item, Random random) const;

  Settings settings_;
  std::optional<Model> model_;
  bool may_grow_ = true;
  TaggedCorpus corpus_;
  std::vector<float> vector_rows_;  // until the model has memory for them
  std::vector<Item> items_;
  std::vector<double> hiding_rates_;  // of each feature
  Index longest_ = 0;
};

RecipeFamily family();

}  // namespace sonant::tagger
