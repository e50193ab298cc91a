#include "ops/fused_check.h"

#include <fmt/core.h>

#include <cmath>
#include <ranges>

#include "core/log.h"
#include "core/tape.h"

namespace sonant {
namespace {

// The output, and then each input's gradient for a fixed random output gradient.
std::vector<std::vector<float>> run_forward_and_backward(const TensorOp& op, std::vector<Tensor> inputs) {
  for (Tensor& input : inputs) Gradient::attach(input);
  Tape tape;
  const Tensor output = op(inputs);
  std::vector<std::vector<float>> results{output.values()};
  Random random(0);
  Gradient(output).adopt(make_random_tensor(random, output.shape(), 0, 1).to(output.device()));
  tape.backward();
  for (const Tensor& input : inputs) results.push_back(Gradient(input).zeroed().values());
  return results;
}

}  // namespace

bool check_fused_op(std::string_view name, const TensorOp& fused, const TensorOp& general,
                    const std::vector<Tensor>& inputs) {
  constexpr double tolerance = 0.03;
  const auto fused_results = run_forward_and_backward(fused, inputs);
  const auto general_results = run_forward_and_backward(general, inputs);
  for (const auto& [actual, expected] : std::views::zip(fused_results, general_results)) {
    const double error = compute_relative_error(actual, expected);
    if (error < tolerance) continue;
    log_warning(fmt::format(
        "the fused kernels of {} differ from the general ones on this GPU (relative error {:.2g}), so the general ones "
        "are used; report this with the output of `sonant doctor`",
        name, error));
    return false;
  }
  return true;
}

double compute_relative_error(const std::vector<float>& actual, const std::vector<float>& expected) {
  if (actual.size() != expected.size()) return INFINITY;
  double squared_error = 0, squared_norm = 0;
  for (const auto [value, reference] : std::views::zip(actual, expected)) {
    squared_error += std::pow(static_cast<double>(value) - reference, 2);
    squared_norm += std::pow(reference, 2);
  }
  if (!std::isfinite(squared_error)) return INFINITY;
  return squared_error == 0 ? 0 : std::sqrt(squared_error / squared_norm);
}

Tensor make_random_tensor(Random& random, const Shape& shape, double min_magnitude, double max_magnitude) {
  std::vector<float> values(count_of(shape));
  for (float& value : values) {
    const double sample = random.uniform(-1, 1);
    value = static_cast<float>(std::copysign(std::lerp(min_magnitude, max_magnitude, std::abs(sample)), sample));
  }
  return Tensor::from(values, shape, cpu);
}

}  // namespace sonant
