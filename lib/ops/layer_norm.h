#pragma once

#include "core/tensor.h"

namespace sonant {

// Gives each row of x [..., channels] zero mean and unit variance.
Tensor layer_norm(const Tensor& x, float epsilon);

// layer_norm(relu(x)) in one pass.
Tensor rectified_layer_norm(const Tensor& x, float epsilon);

// x [..., channels] times scale [channels], plus an optional shift [channels].
Tensor scale_channels(const Tensor& x, const Tensor& scale, const Tensor& shift = {});

}  // namespace sonant
