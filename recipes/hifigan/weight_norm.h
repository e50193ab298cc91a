#pragma once

#include "core/tensor.h"

// Both see a weight as a matrix with a row for each place of its first axis.
namespace sonant::hifigan {

// Each row of `direction`, scaled to `gain` times its `length`.
Tensor weight_norm(const Tensor& direction, const Tensor& length, float gain = 1);

// `raw` over its largest singular value. `left` [rows] estimates the vector that goes with it; each call improves that
// by one power iteration, and the gradient takes it as fixed.
Tensor spectral_norm(const Tensor& raw, const Tensor& left);

}  // namespace sonant::hifigan
