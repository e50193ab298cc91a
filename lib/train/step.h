#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/step_graphs.h"
#include "train/exchange.h"
#include "train/optimizer.h"
#include "train/recipe.h"

namespace sonant {

// All that one optimiser step takes in.
struct Step {
  std::vector<Batch> parts;  // of this process, which may have none; each one's tensors end with its draws
  double learning_rate = 0;
  Index steps_done = 0;  // before it

  // Staging sets these, for the parts of all processes.
  Tensor controls;  // the learning rate, then one over each term's count
  double real_frames = 0, padded_frames = 0;
};

// The places in a batch that one of several processes takes.
struct Share {
  Index begin, end, processes;
};

// The step that follows `steps_done` steps, by default with the whole batch. Safe on any thread.
Step make_step(const Recipe& recipe, Index steps_done, std::span<const Index> items, std::optional<Share> share = {});

// One part with these items, as large as any can be.
Step make_trial_step(const Recipe& recipe, std::span<const Index> items);

struct StepResult {
  Metrics losses;  // "loss", then each term of the phases that ran, if there are several
  double gradient_norm = 0;
  bool is_finite = true;
};

// Runs steps on the device of the recipe's parameters. Between `start` and `finish` a card is busy, and the host is
// free to fetch and stage the next step. Every process of `cluster` makes the same calls, `try_out` aside.
class StepRunner {
 public:
  explicit StepRunner(Recipe& recipe, Cluster& cluster = lone_process(), Index bucket = Exchange::usual_bucket);

  // Totals the step's counts, and moves its tensors to the device.
  Step stage(Step step) const { return stage(std::move(step), cluster_); }

  // `step` is staged, and must live until `finish`.
  void start(const Step& step);
  StepResult finish();

  // Does the forward and backward passes of a step that is not staged, to see that they fit in memory. It changes no
  // state, and on the CPU only allocates.
  void try_out(Step step);

  // See Exchange.
  std::optional<Index> mend_drift() { return exchange_ ? exchange_->mend_drift() : std::nullopt; }

  Optimizer& optimizer() { return optimizer_; }

 private:
  Step stage(Step step, Cluster& cluster) const;
  std::vector<Tensor> bind(const Batch& part);
  // It releases `buckets` to the other processes, if there are any.
  void accumulate_gradient(Index phase, const std::vector<Tensor>& inputs, const std::vector<Tensor>& buckets = {});
  void run_phase(Index phase, const Step& step);

  Cluster& cluster_;
  Parameters& parameters_;
  Device device_;
  const Index& max_steps_;
  std::vector<Phase> phases_;
  std::vector<Index> first_terms_;      // of each phase, and then their total
  std::unique_ptr<Exchange> exchange_;  // none for a lone process
  Optimizer optimizer_;
  Index steps_done_ = 0;  // before the step under way
  Tensor report_;         // every loss term, then each phase's verdict
  Tensor controls_;
  std::vector<Tensor> input_buffers_;
  StepGraphs graphs_;
};

}  // namespace sonant
