#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "core/random.h"
#include "core/tensor.h"

// A run-time check of a fused GPU kernel, which the compiler or the driver of the user's GPU may have miscompiled.
namespace sonant {

using TensorOp = std::function<Tensor(const std::vector<Tensor>&)>;

// Whether `fused` gives the output and the input gradients that `general` gives, within bf16 rounding. If it does not,
// this logs a warning with `name`, and the caller must use the general path. It reads from the device, so it cannot be
// captured.
bool check_fused_op(std::string_view name, const TensorOp& fused, const TensorOp& general,
                    const std::vector<Tensor>& inputs);

// The norm of the difference over the norm of `expected`. Infinite if the sizes differ or a value is not finite.
double compute_relative_error(const std::vector<float>& actual, const std::vector<float>& expected);

// A CPU tensor with random signs and uniformly distributed magnitudes.
Tensor make_random_tensor(Random& random, const Shape& shape, double min_magnitude, double max_magnitude);

}  // namespace sonant
