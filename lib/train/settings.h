#pragma once

#include <string>
#include <vector>

#include "core/device.h"
#include "io/schema.h"

namespace sonant {

enum class OnError { stop, skip };

struct DataSettings {
  fs::path root;
  fs::path cache;
  OnError on_error = OnError::stop;
  double valid_share = 0.05;
  Index split_seed = 1;
  bool legacy_audio = false;

  void declare(Schema& schema);
  fs::path cache_folder() const;

  // A UsageError if `root` is set, but is not a folder.
  void expect_root() const;
  // The same, and also if it is not set.
  const fs::path& required_root() const;
};

enum class OptimizerKind { adam, adamw };
enum class Schedule { constant, linear, cosine, exponential, inverse_sqrt };

struct TrainSettings {
  Index max_steps = 10'000;
  std::string max_time;
  Index batch_size = 16;
  Index accumulate = 1;
  Index seed = 1;
  Precision precision = Precision::bf16;
  fs::path init_from;
  std::vector<std::string> freeze;

  OptimizerKind optimizer = OptimizerKind::adam;
  double beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8, weight_decay = 0;
  double clip_norm = 1, clip_value = 0;

  double learning_rate = 1e-3, final_rate_share = 0;
  Index warmup_steps = 0;
  Schedule schedule = Schedule::linear;

  Index log_every = 100, eval_every = 1000, save_every = 1000;
  Index keep_last = 3, keep_every = 0;
  Index patience = 0;
  Index max_bad_steps = 10;

  void declare(Schema& schema);

  // Infinite without a `max_time`.
  double max_seconds() const;

  // For the step that follows `steps_done` steps. Above zero for every step of the run.
  double learning_rate_at(Index steps_done) const;
};

}  // namespace sonant
