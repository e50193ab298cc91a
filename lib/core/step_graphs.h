#pragma once

#include <map>
#include <vector>

#include "core/backend.h"

namespace sonant {

// Runs steps that repeat. On a GPU a step runs plainly the first time its key is seen, which lets the libraries load
// and plan; the second time it is captured; from then on it is replayed. So steps with one key must launch the same
// work on the same addresses, and keep nothing that they allocate.
//
// Graphs take GPU memory outside the pools. Once they reach the node limit, steps with other keys run eagerly, with the
// same results. Nothing is evicted: batch shapes recur in random order, and a capture costs several steps.
class StepGraphs {
 public:
  using Key = std::vector<Index>;

  explicit StepGraphs(Device device) : StepGraphs(device, get_max_bytes(device) / bytes_per_node) {}
  StepGraphs(Device device, Index max_node_count) : device_(device), max_node_count_(max_node_count) {}

  // The GPU memory that graphs may take, which the memory check before step 1 reserves.
  static Index get_max_bytes(Device device);

  void run(const Key& key, const Backend::Work& step);

  // For when an address that the steps use has changed.
  void forget() {
    graphs_.clear();
    node_count_ = 0;
  }

 private:
  static constexpr Index bytes_per_node = 4096;

  Device device_;
  Index max_node_count_, node_count_ = 0;
  std::map<Key, Backend::Work> graphs_;  // empty for a key that has not been captured
};

}  // namespace sonant
