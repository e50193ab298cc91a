#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <vector>

#include "core/tensor.h"

namespace sonant {
void PrintTo(const Device& device, std::ostream* out);
}

namespace sonant::test {

// The CPU; the rehearsal device in both precisions and with the fused kernels; and a GPU likewise, if there is one.
std::vector<Device> all_devices();
std::vector<Device> list_fp32_devices();
std::string device_name(const testing::TestParamInfo<Device>& info);

class OnEachDevice : public testing::TestWithParam<Device> {};

// Uniform from `low` to `high`, on the CPU.
Tensor random_tensor(Shape shape, int seed, float low = -1, float high = 1);

// The norm of the difference over the norm of `expected`; infinite if the sizes differ or a value is not finite.
double relative_error(const std::vector<float>& found, const std::vector<float>& expected);

struct OpCase {
  std::vector<Tensor> inputs;  // on the CPU
  // Gets the inputs on the device. It may make no other tensor from host values, since it is also captured.
  std::function<std::vector<Tensor>(const std::vector<Tensor>&)> op;
  std::size_t differentiable = 0;  // how many of the first inputs want gradients
  // The same, composed of simple ops, for a fused op.
  std::function<std::vector<Tensor>(const std::vector<Tensor>&)> plain_twin;
  // Of the finite differences. A long smooth op needs a larger one, to stand out from its own rounding.
  float step = 2e-3F;
};

// The outputs, then the gradients of a fixed random sum of them.
std::vector<std::vector<float>> run_op(const OpCase& op_case, Device device);

// On the CPU: gradients against finite differences, and the op against its twin. On any other device: outputs and
// gradients against the CPU's, both run plainly and replayed from a capture that was made with other values.
void check_op(const OpCase& op_case, Device device);

}  // namespace sonant::test

// Declares the fixture `suite` and runs its TEST_Ps on each of `devices`.
#define SUITE_ON_DEVICES(suite, devices)              \
  class suite : public sonant::test::OnEachDevice {}; \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::ValuesIn(devices), sonant::test::device_name)
#define SUITE_ON_EACH_DEVICE(suite) SUITE_ON_DEVICES(suite, sonant::test::all_devices())
#define SUITE_ON_FP32_DEVICES(suite) SUITE_ON_DEVICES(suite, sonant::test::list_fp32_devices())
