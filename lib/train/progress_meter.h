#pragma once

#include "core/stopwatch.h"
#include "train/step.h"

namespace sonant {

// Averages steps into rows of the log, and shows them: as a bar on a terminal, and as plain lines elsewhere.
class ProgressMeter {
 public:
  ProgressMeter(Index steps_done, Index max_steps) : first_step_(steps_done), max_steps_(max_steps) {}
  ~ProgressMeter();

  // `seconds` is the whole step's time, of which `waiting` went on waiting for data.
  void add(Index steps_done, const Step& step, const StepResult& result, double seconds, double waiting);

  // The row for the steps since the last one.
  Metrics take_row(Index steps_done);

 private:
  // A term may be missing from some steps, since phases start and end.
  struct Term {
    std::string name;
    double sum = 0, steps = 0;

    double mean() const { return sum / steps; }
  };

  struct Window {
    std::vector<Term> losses;  // sums over the finite steps, as is the norm
    double gradient_norm = 0, learning_rate = 0;
    double steps = 0, finite_steps = 0, seconds = 0, waiting = 0, real_frames = 0, padded_frames = 0;
  };

  std::string line(Index steps_done) const;

  Index first_step_, max_steps_;
  Window window_;
  Stopwatch since_start_, since_drawn_;
};

}  // namespace sonant
