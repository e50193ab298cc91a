#include "train/optimizer.h"

#include <algorithm>
#include <cmath>

#include "support/op_check.h"

namespace sonant::test {
namespace {

SUITE_ON_EACH_DEVICE(Adam);

using Gradients = std::vector<std::vector<float>>;  // of each tensor

// The textbook update of one tensor, in double precision.
struct PlainAdam {
  std::vector<double> weights;
  bool decays;
  std::vector<double> means = std::vector<double>(weights.size()), variances = means;

  void update(const TrainSettings& settings, const std::vector<float>& gradients, double norm, int count) {
    const double decay = decays ? settings.weight_decay : 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      double gradient = gradients[i];
      if (settings.clip_norm > 0) gradient *= std::min(1.0, settings.clip_norm / norm);
      if (settings.clip_value > 0) gradient = std::clamp(gradient, -settings.clip_value, settings.clip_value);
      if (settings.optimizer == OptimizerKind::adam) gradient += decay * weights[i];
      if (settings.optimizer == OptimizerKind::adamw) weights[i] *= 1 - settings.learning_rate * decay;
      means[i] = settings.beta1 * means[i] + (1 - settings.beta1) * gradient;
      variances[i] = settings.beta2 * variances[i] + (1 - settings.beta2) * gradient * gradient;
      weights[i] -= settings.learning_rate * means[i] / (1 - std::pow(settings.beta1, count)) /
                    (std::sqrt(variances[i] / (1 - std::pow(settings.beta2, count))) + settings.epsilon);
    }
  }
};

double norm_of(const Gradients& gradients) {
  double norm = 0;
  for (const std::vector<float>& tensor : gradients) {
    for (const double value : tensor) norm = std::hypot(norm, value);
  }
  return norm;
}

// One step in the middle is not finite, and must leave no trace.
void expect_plain_updates(TrainSettings settings, Device device) {
  settings.learning_rate = 0.05;
  Parameters parameters;
  parameters.declare("matrix", {7, 19}, Initializer::uniform(1), false);
  parameters.declare("bias", {7}, Initializer::uniform(1), false);
  parameters.declare("symbols.bias", {7, 1}, Initializer::uniform(1), false);
  parameters.allocate(device);
  parameters.initialize(1);
  Optimizer optimizer(parameters, settings, {""});
  std::vector<PlainAdam> plain;
  for (const Parameters::Entry& entry : parameters.entries()) {
    const std::vector<float> values = entry.tensor.values();
    plain.push_back({{values.begin(), values.end()}, entry.name == "matrix"});
  }

  const Tensor rate = Tensor::from(std::vector{static_cast<float>(settings.learning_rate)}, device);
  const Tensor verdict = Tensor::zeros({Optimizer::verdict_size}, device);
  for (int step = 0, updates = 0; step < 12; ++step) {
    const bool is_finite = step != 5;
    const float size = step % 2 == 0 ? 1 : 0.02F;  // on both sides of the limits
    Gradients gradients;
    for (const Parameters::Entry& entry : parameters.entries()) {
      gradients.push_back(random_tensor(entry.shape, step, -size, size).values());
      if (!is_finite) gradients.back()[3] = INFINITY;
      parameters.gradients().part(entry.offset, entry.shape).upload<float>(gradients.back());
    }
    optimizer.update(0, rate, Tensor::zeros({1}, device), verdict);
    ASSERT_EQ(verdict.values()[1], is_finite ? 1 : 0);
    ASSERT_EQ(norm_of({parameters.gradients().values()}), 0);
    if (!is_finite) continue;
    EXPECT_NEAR(verdict.values()[0], norm_of(gradients), 1e-5);
    ++updates;
    for (std::size_t tensor = 0; tensor < plain.size(); ++tensor)
      plain[tensor].update(settings, gradients[tensor], norm_of(gradients), updates);
  }
  for (std::size_t tensor = 0; tensor < plain.size(); ++tensor) {
    const std::vector<double>& expected = plain[tensor].weights;
    EXPECT_LT(relative_error(parameters.entries()[tensor].tensor.values(), {expected.begin(), expected.end()}), 1e-5);
  }
}

TEST_P(Adam, WithoutLimits) { expect_plain_updates({.beta1 = 0.8, .epsilon = 1e-2, .clip_norm = 0}, GetParam()); }

TEST_P(Adam, WithDecayInTheGradient) { expect_plain_updates({.weight_decay = 0.3, .clip_norm = 0}, GetParam()); }

TEST_P(Adam, WithDecoupledDecay) {
  expect_plain_updates({.optimizer = OptimizerKind::adamw, .weight_decay = 0.3, .clip_norm = 0}, GetParam());
}

TEST_P(Adam, ClippedByNorm) { expect_plain_updates({.clip_norm = 1}, GetParam()); }

TEST_P(Adam, ClippedByValue) { expect_plain_updates({.clip_norm = 0, .clip_value = 0.1}, GetParam()); }

TEST_P(Adam, ClippedByNormThenByValue) { expect_plain_updates({.clip_norm = 1, .clip_value = 0.1}, GetParam()); }

}  // namespace
}  // namespace sonant::test
