#pragma once

#include <memory>
#include <span>

#include "core/tensor.h"
#include "train/cluster.h"

namespace sonant {

// Sums pieces of device memory over the processes, while the step that makes them goes on. Every process releases the
// same pieces in the same order, each when it has them.
class Reducer {
 public:
  virtual ~Reducer() = default;

  // No later work touches `piece` before `finish`. This may be captured. `place` counts from 0 after each `finish`.
  virtual void release(Index place, const Tensor& piece) = 0;

  // Not captured. Later work sees the sums of `pieces`, which have all been released.
  virtual void finish(std::span<const Tensor> pieces) = 0;
};

// NCCL between cards, and otherwise the cluster's own sums.
std::unique_ptr<Reducer> make_reducer(Cluster& cluster, Device device);

}  // namespace sonant
