#pragma once

#include "core/tape.h"

namespace sonant {

Tensor add(const Tensor& a, const Tensor& b);
Tensor relu(const Tensor& x);
Tensor sigmoid(const Tensor& x);
Tensor tanh(const Tensor& x);

// Adds rows of table [positions, channels], from `first` on, to the frames of each item of x [batch, frames, channels].
Tensor add_positions(const Tensor& x, const Tensor& table, Index first);

// Along the last axis.
Tensor join_channels(const Tensor& a, const Tensor& b);
Tensor take_channels(const Tensor& x, Index first, Index count);

// For backward passes: adds `gradient` to `target`, if that is wanted. It copies nothing where it can.
void accumulate(const Gradient& target, const Tensor& gradient);

}  // namespace sonant
