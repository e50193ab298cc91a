#pragma once

#include <optional>

#include "hifigan/losses.h"
#include "hifigan/segments.h"
#include "hifigan/vocoder.h"

namespace sonant::hifigan {

class HifiGan final : public Recipe {
 public:
  void declare() override { settings_.declare(schema); }

  CorpusSummary read_corpus(CacheUse use, Findings& findings) override;
  void read_split(std::optional<Split> split, Findings& findings) override;
  Index count_unusable_items() const override { return corpus_->splits().get_left_out_count(); }
  void filter_scored_items(const ScoredItemFilter& should_keep) override;
  CorpusSummary invent_corpus(const Workload& workload) override;

  // With the discriminators only if it is about to be trained.
  void build_model() override { build(segments_.has_value()); }
  void on_device() override { losses_.emplace(settings_.mel, parameters.device()); }
  void fit_to_corpus() override { generator_->set_statistics(segments_->measure_bands()); }
  std::set<std::string> import_weights(const StoredTensors& tensors) override;

  std::vector<Phase> phases() const override;
  Batch make_batch(const BatchRequest& request) const override;

  Measure measure() const override;
  Validation validate() const override;
  void try_validation() const override;
  Evaluation evaluate() const override;

  Vocoder vocoder() const { return {*generator_, settings_.mel, parameters.device()}; }

 private:
  void build(bool with_discriminators);
  CorpusSummary train_on(std::span<const Clip> clips, CorpusSummary summary);

  Settings settings_;
  std::optional<Corpus> corpus_;
  Split scored_split_ = Split::valid;
  std::vector<Clip> scored_clips_;
  std::vector<float> invented_waveform_;
  std::vector<Clip> invented_clips_;
  std::optional<MelExtractor> extractor_;
  std::optional<Segments> segments_;
  std::optional<Generator> generator_;
  std::optional<Discriminators> discriminators_;
  std::optional<SpectralLosses> losses_;
};

RecipeFamily family();

}  // namespace sonant::hifigan
