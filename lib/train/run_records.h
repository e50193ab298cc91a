#pragma once

#include <map>
#include <string>

#include "io/plot.h"
#include "io/tensorboard.h"
#include "train/recipe.h"
#include "train/run_folder.h"

namespace sonant {

// What a run leaves for people to look at: metrics.jsonl, TensorBoard events, the loss curve and samples.
class RunRecords {
 public:
  // Takes over the rows of `earlier_metrics` up to `steps_done`; a resumed run makes the later ones again.
  RunRecords(const RunFolder& run, const fs::path& earlier_metrics, Index steps_done, std::string measure);

  void add_training(Index step, const Metrics& metrics);
  void add_validation(Index step, const Validation& validation);
  void draw_curves() const;

 private:
  // Every `stride`th point, so that a curve stays small however long the run.
  struct ThinnedCurve : Curve {
    Index stride = 1, offered = 0;
  };

  void add_row(Index step, const Metrics& metrics, const std::string& key_prefix, const std::string& tag_prefix);
  void remember(const std::string& key, Index step, double value);

  const RunFolder& run_;
  std::string measure_;
  TensorBoardWriter tensorboard_;
  std::map<std::string, ThinnedCurve> curves_;  // by key in metrics.jsonl
};

}  // namespace sonant
