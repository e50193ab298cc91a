#pragma once

#include "core/tensor.h"

namespace sonant {

// x [..., in], weight [out, in] and an optional bias [out] give [..., out].
Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias = {});

}  // namespace sonant
