#pragma once

#include <optional>

#include "tacotron2/voice.h"

namespace sonant::tacotron2 {

class Tacotron2 final : public Recipe {
 public:
  void declare() override { settings_.declare(schema); }
  std::vector<std::string> list_embedded_file_keys() const override { return {"text.lexicon", "text.symbols"}; }

  void restore_tables(const Tables& tables, bool may_grow) override;
  Tables tables() const override;

  CorpusSummary read_corpus(CacheUse use, Findings& findings) override;
  void read_split(std::optional<Split> split, Findings& findings) override;
  Index count_unusable_items() const override { return corpus_->get_left_out_count(); }
  void filter_scored_items(const ScoredItemFilter& should_keep) override;
  CorpusSummary invent_corpus(const Workload& workload) override;

  void build_model() override;
  void on_device() override { voice_->read_statistics(); }
  void fit_to_corpus() override;
  std::set<std::string> import_weights(const StoredTensors& tensors) override;

  std::vector<Phase> phases() const override;
  Batch make_batch(const BatchRequest& request) const override;

  Measure measure() const override { return {"voice_error", false}; }
  Validation validate() const override;
  void try_validation() const override;
  Evaluation evaluate() const override;

  const Settings& settings() const { return settings_; }
  const Vocabulary& vocabulary() const { return *vocabulary_; }
  const Corpus& corpus() const { return *corpus_; }
  const Voice& voice() const { return *voice_; }

 private:
  Vocabulary& open_vocabulary();
  Corpus::Context context() const;
  void train_on(std::span<const Item> items);

  Settings settings_;
  std::optional<Vocabulary> vocabulary_;
  std::optional<Corpus> corpus_;
  std::vector<Item> scored_items_;
  std::vector<float> invented_mel_;
  std::vector<Item> invented_items_;
  std::span<const Item> training_items_;
  Padding longest_;
  std::optional<Voice> voice_;
};

RecipeFamily family();

}  // namespace sonant::tacotron2
