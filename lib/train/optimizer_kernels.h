#pragma once

#include "core/fast_math.h"
#include "core/lanes.h"
#include "core/tape.h"

namespace sonant {

// Adds one part's share of a loss term to the step's report, and starts the backward pass from it.
struct SeedLoss {
  const float *sum, *inverse_count;
  float weight;
  float* reported;
  Sink dsum;

  SONANT_SHARED void operator()(Index /*element*/) const {
    *reported += *sum * *inverse_count;
    if (dsum.data != nullptr) dsum.put(0, weight * *inverse_count);
  }
};

// What is decided once for a whole update.
struct Verdict {
  float gradient_norm, is_finite, gradient_scale, mean_correction, variance_correction;
};

struct Judge {
  const float *squared_norm, *losses;
  Index loss_count;
  double beta1, beta2;
  float clip_norm;
  Index* updates;
  Verdict* verdict;

  SONANT_SHARED void operator()(Index /*element*/) const {
    const float norm = std::sqrt(*squared_norm);
    bool is_finite = fast::is_finite(norm);
    for (Index term = 0; term < loss_count; ++term) is_finite = is_finite && fast::is_finite(losses[term]);
    *updates += is_finite ? 1 : 0;
    const auto count = static_cast<double>(*updates);
    *verdict = {norm, is_finite ? 1.0F : 0.0F, norm > clip_norm ? clip_norm / norm : 1,
                static_cast<float>(1 / (1 - std::pow(beta1, count))),
                static_cast<float>(1 / (1 - std::pow(beta2, count)))};
  }
};

enum BlockRole : Id { frozen_block, plain_block, decayed_block };

// Clips, updates, and clears the gradient for the next step. A row is a block of weights from one tensor.
struct AdamUpdate {
  static constexpr Index block = 64;

  const Verdict* verdict;
  const float* learning_rate;
  const Id* roles;
  float beta1, beta2, epsilon, clip_value, gradient_decay, weight_decay;
  float *weights, *gradients, *means, *variances;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Verdict decided = *verdict;
    const Index first = row * block;
    if (decided.is_finite == 0 || roles[row] == frozen_block) {
      return lanes.each(block, [&](Index i) { gradients[first + i] = 0; });
    }
    const float rate = *learning_rate, decays = roles[row] == decayed_block ? 1.0F : 0.0F;
    lanes.each(block, [&](Index i) {
      const Index at = first + i;
      const float weight = weights[at];
      const float gradient = fast::clamp(gradients[at] * decided.gradient_scale, -clip_value, clip_value) +
                             decays * gradient_decay * weight;
      const float mean = beta1 * means[at] + (1 - beta1) * gradient;
      const float variance = beta2 * variances[at] + (1 - beta2) * gradient * gradient;
      const float direction =
          mean * decided.mean_correction / (std::sqrt(variance * decided.variance_correction) + epsilon);
      weights[at] = weight - rate * (direction + decays * weight_decay * weight);
      means[at] = mean;
      variances[at] = variance;
      gradients[at] = 0;
    });
  }
};

// Keeps what a finite step did to the buffers, and undoes what any other did.
struct SettleBuffers {
  const Verdict* verdict;
  float *buffers, *settled;

  SONANT_SHARED void operator()(Index i) const {
    const float live = buffers[i], old = settled[i];
    buffers[i] = settled[i] = verdict->is_finite != 0 ? live : old;
  }
};

}  // namespace sonant
