#pragma once

#include "ops/sequence.h"

// A loss is a sum [1] over the real frames. The trainer divides it by a count for the whole step.
namespace sonant {

// `target` has the shape of the logits [batch, frames, channels], and values from 0 to 1.
Tensor binary_cross_entropy(const Sequence& logits, const Tensor& target, float positive_weight = 1);

Tensor absolute_error(const Sequence& x, const Tensor& target);
Tensor squared_error(const Sequence& x, const Tensor& target);

}  // namespace sonant
