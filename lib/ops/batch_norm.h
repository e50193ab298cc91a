#pragma once

#include "ops/sequence.h"

namespace sonant {

// Each is [channels].
struct BatchNormTensors {
  Tensor scale, shift, running_mean, running_variance;
};

// In training, x [batch, frames, channels] is normalised by the statistics of its real frames, and the running ones
// move a tenth of the way to those. Otherwise it is normalised by the running ones, and passes no gradient.
Sequence batch_norm(const Sequence& x, const BatchNormTensors& tensors, bool is_training);

}  // namespace sonant
