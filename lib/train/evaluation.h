#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/types.h"

namespace sonant {

// Named figures, in the order in which they are shown.
using Metrics = std::vector<std::pair<std::string, double>>;

// The figure, if it is there and finite.
std::optional<double> find_metric(const Metrics& metrics, const std::string& name);

// "loss 0.3121  si_sdr 8.412", leaving out what is not finite.
std::string metrics_text(const Metrics& metrics);

struct Scores {
  std::string name;
  Index items = 0;  // that were scored
  Metrics metrics;
  Metrics baseline;  // of the unprocessed input, if that has a meaning
};

// A text that a model got wrong.
struct Mistake {
  std::string id, reference, hypothesis;
  Index errors = 0, words = 0;
  std::vector<std::string> alignment;  // the reference, the hypothesis and the errors, as lines that match up
};

struct Evaluation {
  Scores overall;                                                       // named after the split
  std::vector<std::pair<std::string, std::vector<Scores>>> breakdowns;  // by noise, by SNR, ...
  Index left_out = 0;
  std::string why_left_out;
  std::string baseline_name = "the unprocessed input";
  std::optional<std::vector<Mistake>> worst;
  bool must_beat_baseline = true;      // False if the baseline is only a point of reference.
  Index trained_item_count = 0;        // Items of the split that the model was trained on, whether scored or not.
  std::optional<bool> beats_baseline;  // Empty if the model has no baseline.

  // Adds `count` items to `left_out`, and `reason` to `why_left_out`.
  void add_left_out(Index count, const std::string& reason);

  std::string to_text() const;
  std::string to_json() const;
};

}  // namespace sonant
