#pragma once

#include <string>
#include <vector>

#include "nn/parameters.h"
#include "train/model_file.h"
#include "train/settings.h"

namespace sonant {

// Adam or AdamW over a model's flat tensors, with clipping and the check for values that are not finite. Each group of
// weights is updated on its own, and counts its own updates. Nothing here waits for the device.
class Optimizer {
 public:
  static constexpr Index verdict_size =
      5;  // floats: the gradient's norm, 1 if the update was made, and three of our own

  // A group is the weights whose names start with its prefix.
  Optimizer(Parameters& parameters, const TrainSettings& settings, const std::vector<std::string>& prefixes);

  // If the group's gradient and `losses` are finite, updates the weights and keeps the buffers; if not, puts the
  // buffers back. Either way it clears the gradient.
  void update(Index group, const Tensor& learning_rate, const Tensor& losses, const Tensor& verdict);

  Tensor gradients_of(Index group) const;

  // Undoes forward and backward passes that no update will follow.
  void discard();

  void save(Snapshot& checkpoint) const;
  void load(const ModelFile& checkpoint);

 private:
  struct Range {
    Index begin, end;
    Index counter;  // its place in `updates_`, which groups with one prefix share
  };

  Parameters& parameters_;
  const TrainSettings& settings_;
  std::vector<Range> groups_;
  Tensor roles_, means_, variances_, updates_, settled_buffers_;
};

}  // namespace sonant
