#include "support/op_check.h"

#include <algorithm>
#include <cmath>

#include "core/backend.h"
#include "core/gpu/card.h"
#include "core/memory_pool.h"
#include "core/random.h"
#include "core/tape.h"
#include "ops/fused_check.h"

namespace sonant {

void PrintTo(const Device& device, std::ostream* out) { *out << describe(device); }

namespace test {
namespace {

using Values = std::vector<std::vector<float>>;

// One op on one device, with its tensors at fixed addresses so that it can be captured.
class Harness {
 public:
  Harness(const OpCase& op_case, Device device) : case_(op_case) {
    for (const Tensor& input : op_case.inputs) inputs_.push_back(input.to(device).clone());
    for (const Tensor& output : op_case.op(inputs_)) {
      weights_.push_back(random_tensor(output.shape(), 1000 + static_cast<int>(weights_.size())).to(device));
      results_.push_back(empty_like(output));
    }
    for (std::size_t input = 0; input < op_case.differentiable; ++input) results_.push_back(empty_like(inputs_[input]));
  }

  void step() const {
    std::vector<Tensor> inputs = inputs_;
    for (std::size_t input = 0; input < case_.differentiable; ++input) Gradient::attach(inputs[input]);
    Tape tape;
    const std::vector<Tensor> outputs = case_.op(inputs);
    for (std::size_t output = 0; output < outputs.size(); ++output) {
      results_[output].copy_from(outputs[output]);
      if (const Gradient gradient(outputs[output]); gradient) gradient.adopt(weights_[output]);
    }
    tape.backward();
    for (std::size_t input = 0; input < case_.differentiable; ++input) {
      results_[outputs.size() + input].copy_from(Gradient(inputs[input]).zeroed());
    }
  }

  Values results() const {
    Values values;
    for (const Tensor& result : results_) values.push_back(result.values());
    return values;
  }

  Values replayed_results() const {
    const ScratchScope scratch;
    for (const Tensor& tensor : inputs_) tensor.clear();
    for (const Tensor& tensor : results_) tensor.clear();
    const Backend::Work replay = backend(inputs_[0].device()).capture([this] { step(); }).replay;
    for (std::size_t input = 0; input < inputs_.size(); ++input) inputs_[input].copy_from(case_.inputs[input]);
    replay();
    replay();
    return results();
  }

  // On the CPU: the slope of the weighted sum of the outputs in one input value.
  double slope(std::size_t input, Index element, float step) const {
    float& value = inputs_[input].data()[element];
    const float original = value;
    double difference = 0;
    for (const float sign : {1.0F, -1.0F}) {
      value = original + sign * step;
      const std::vector<Tensor> outputs = case_.op(inputs_);
      for (std::size_t output = 0; output < outputs.size(); ++output) {
        const float *found = outputs[output].data(), *weights = weights_[output].data();
        for (Index i = 0, count = outputs[output].count(); i < count; ++i)
          difference += static_cast<double>(sign * found[i]) * weights[i];
      }
    }
    value = original;
    return difference / (2 * step);
  }

 private:
  const OpCase& case_;
  std::vector<Tensor> inputs_, weights_, results_;
};

void expect_close(const Values& found, const Values& expected, double tolerance, const char* what) {
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t result = 0; result < found.size(); ++result) {
    EXPECT_LT(relative_error(found[result], expected[result]), tolerance)
        << what << ", result " << result << " (outputs, then gradients)";
  }
}

void check_gradients(const OpCase& op_case, const Values& results) {
  constexpr Index probes = 12;
  const Harness harness(op_case, cpu);
  for (std::size_t input = 0; input < op_case.differentiable; ++input) {
    const std::vector<float>& gradient = results[results.size() - op_case.differentiable + input];
    std::vector<float> claimed, measured;
    for (Index probe = 0; probe < probes; ++probe) {
      // The steepest is among them, so that they cannot all be zero.
      const Index element =
          probe > 0
              ? Random(probe).below(std::ssize(gradient))
              : std::ranges::max_element(gradient, {}, [](float slope) { return std::abs(slope); }) - gradient.begin();
      claimed.push_back(gradient[element]);
      measured.push_back(static_cast<float>(harness.slope(input, element, op_case.step)));
    }
    EXPECT_LT(relative_error(claimed, measured), 1e-2) << "finite differences, input " << input;
  }
}

}  // namespace

std::vector<Device> all_devices() {
  std::vector<Device> devices{cpu,
                              {DeviceKind::rehearsal, Precision::fp32},
                              {DeviceKind::rehearsal, Precision::bf16},
                              {DeviceKind::rehearsal, Precision::bf16, true}};
  try {
    const bool has_bf16 = gpu::open_card(0).has_bf16;
    devices.push_back({DeviceKind::cuda, Precision::fp32});
    if (has_bf16)
      devices.insert(devices.end(), {{DeviceKind::cuda, Precision::bf16}, {DeviceKind::cuda, Precision::bf16, true}});
  } catch (const Error&) {  // `sonant doctor` says why there is no card
  }
  return devices;
}

std::vector<Device> list_fp32_devices() {
  std::vector<Device> devices = all_devices();
  std::erase_if(devices, [](Device device) { return device.precision != Precision::fp32; });
  return devices;
}

std::string device_name(const testing::TestParamInfo<Device>& info) {
  if (info.param.is_cpu()) return "cpu";
  return std::string(info.param.is_cuda() ? "cuda" : "rehearsal") +
         (info.param.precision == Precision::bf16 ? "_bf16" : "_fp32") +
         (info.param.allows_fused_kernels ? "_fused" : "");
}

Tensor random_tensor(Shape shape, int seed, float low, float high) {
  Random random(seed);
  std::vector<float> values(count_of(shape));
  for (float& value : values) value = static_cast<float>(random.uniform(low, high));
  return Tensor::from(values, std::move(shape), cpu);
}

double relative_error(const std::vector<float>& found, const std::vector<float>& expected) {
  return compute_relative_error(found, expected);
}

Values run_op(const OpCase& op_case, Device device) {
  const Harness harness(op_case, device);
  harness.step();
  return harness.results();
}

void check_op(const OpCase& op_case, Device device) {
  const Values expected = run_op(op_case, cpu);
  if (device.is_cpu()) {
    for (const std::vector<float>& values : expected) EXPECT_EQ(relative_error(values, values), 0) << "not finite";
    check_gradients(op_case, expected);
    if (op_case.plain_twin) {
      expect_close(expected, run_op({op_case.inputs, op_case.plain_twin, op_case.differentiable}, cpu), 1e-4,
                   "against the plain twin");
    }
    return;
  }
  const double tolerance = device.precision == Precision::bf16 ? 3e-2 : 1e-4;
  const Harness harness(op_case, device);
  harness.step();
  expect_close(harness.results(), expected, tolerance, "against the CPU");
  expect_close(harness.replayed_results(), expected, tolerance, "replayed, against the CPU");
}

}  // namespace test
}  // namespace sonant
