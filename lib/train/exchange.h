#pragma once

#include <map>

#include "core/step_graphs.h"
#include "core/tape.h"
#include "nn/parameters.h"
#include "train/reducer.h"

namespace sonant {

// What the processes of a job tell each other in a step, so that they all make the same update.
class Exchange {
 public:
  static constexpr Index usual_bucket = Index{4} << 20;  // floats

  // Gives every process the first one's weights and buffers.
  Exchange(Cluster& cluster, Parameters& parameters, Index bucket = usual_bucket);

  // A stretch of the flat gradient as buckets, the last first, which is the order in which a backward pass ends them.
  std::vector<Tensor> buckets_of(const Tensor& gradients) const;

  // The last backward pass before an update, in which each bucket is released once no op will add to it. The first pass
  // with a `key` finds out when that is, and releases them all at its end; so does every pass on the CPU.
  void backward(Tape& tape, const std::vector<Tensor>& buckets, const StepGraphs::Key& key);

  // In its place, for a process whose share of the batch is empty.
  void release(const std::vector<Tensor>& buckets);

  // Then: later work sees the sums of the buckets and of `losses`, and the first process's buffers.
  void finish(std::vector<Tensor> buckets, const Tensor& losses);

  // Returns a process whose weights or buffers were not the first one's, after giving it those.
  std::optional<Index> mend_drift();

 private:
  const Tensor& only_in_first(const Tensor& tensor) const;
  void copy_parameters_of_first();

  Cluster& cluster_;
  Parameters& parameters_;
  Index bucket_;
  std::unique_ptr<Reducer> reducer_;
  std::map<StepGraphs::Key, std::vector<Index>> last_writers_;  // the op that ends each bucket
};

}  // namespace sonant
