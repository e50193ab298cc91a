#pragma once

#include "data/sampler.h"
#include "train/best_model.h"
#include "train/checkpointer.h"
#include "train/progress_meter.h"
#include "train/run_records.h"
#include "train/step.h"

namespace sonant {

// The one loop over steps, for every recipe. Every process of `cluster` runs it; the first alone validates and writes.
class Trainer {
 public:
  // The recipe's parameters hold their first values, or those of `checkpoint`. This tries the largest batch, and writes
  // nothing. `train.max_time` counts from the start of `clock`.
  Trainer(Recipe& recipe, const CorpusSummary& corpus, const RunFolder& run, const ModelFile* checkpoint,
          Cluster& cluster = lone_process(), Stopwatch clock = {});

  // The --init-from model is then validated as the baseline, but cannot become the best model.
  void exclude_initial_model() { is_initial_model_excluded_ = true; }

  // Returns `resumable` if a signal or the time limit stopped it. `earlier_metrics` is the log that this run continues.
  ExitStatus run(const fs::path& earlier_metrics);

 private:
  void restore_best_model();
  void report_result(double seconds) const;
  std::vector<Index> map_to_corpus(std::span<const Index> sampled_items) const;
  bool is_finished() const;
  bool must_stop(double last_step_seconds);
  Step own_share_of(Index step) const;
  void take_steps();
  void note_bad_step(const Step& step);
  void validate();
  void save();

  Recipe& recipe_;
  const TrainSettings& settings_;
  const RunFolder& run_;
  const ModelFile* checkpoint_;
  Cluster& cluster_;
  Stopwatch clock_;
  double longest_step_seconds_ = 0;
  std::vector<Index> lengths_;
  RunIdentity identity_;
  BucketSampler sampler_;
  StepRunner runner_;
  Checkpointer checkpointer_;
  BestModel best_model_;
  std::optional<RunRecords> records_;  // in the first process
  Progress progress_;
  bool is_initial_model_excluded_ = false;
  Index saved_at_ = -1;
  Index bad_steps_in_a_row_ = 0;
};

}  // namespace sonant
