#pragma once

#include <chrono>
#include <future>
#include <optional>
#include <set>

#include "train/optimizer.h"
#include "train/run_folder.h"
#include "train/run_identity.h"

namespace sonant {

// Where a run stands. With the parameters and the optimiser, it is all that a checkpoint holds.
struct Progress {
  Index steps_done = 0;
  Index validated_at = -1;
  std::optional<double> best_score;
  Index validations_since_best = 0;
  std::optional<double> initial_score;  // Of the --init-from model, at step 0.

  static Progress of(const ModelFile& checkpoint);
};

// Writes a run's checkpoints in the background, and prunes the old ones.
class Checkpointer {
 public:
  Checkpointer(const RunFolder& run, const Recipe& recipe, const RunIdentity& identity);

  // Keeps the checkpoints that train.keep_every made permanent up to `checkpoint`, even if the interval has changed.
  void restore_permanent_steps(const ModelFile& checkpoint);

  bool is_due(Index steps_done) const;
  void save(const Progress& progress, const Optimizer& optimizer);

  // Call after each finite step. Only now are older checkpoints pruned, since the newest is known to lead somewhere. It
  // throws if a write failed.
  void confirm();

  // Waits for the write in progress.
  void wait();

 private:
  void add_permanent_steps(Index interval);

  const RunFolder& run_;
  const Recipe& recipe_;
  const RunIdentity& identity_;
  std::set<Index> permanent_steps_;
  std::chrono::steady_clock::time_point saved_at_ = std::chrono::steady_clock::now();
  std::optional<Index> unconfirmed_step_;
  std::future<void> write_;
};

}  // namespace sonant
