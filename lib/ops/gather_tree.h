#pragma once

#include "core/tensor.h"

namespace sonant {

// Traces the beams of a search back. At each step, beam w chose ids[item, step, w], and grew from the beam
// parents[item, step, w] of the step before; both are ids [batch, steps, width]. The result has that shape, and holds
// the whole path of each beam of the item's last step. From a beam's first `end`, and from the item's length, on it
// holds `end`. `lengths` [batch] are clamped to the steps that there are.
//
// Every parent within the length must be a beam, whether or not a path reaches it. Otherwise this throws, on every
// device, naming the first that is not. So it waits for the device, and cannot be part of a replayed step.
Tensor gather_tree(const Tensor& ids, const Tensor& parents, const Tensor& lengths, Id end);

}  // namespace sonant
