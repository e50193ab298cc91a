#pragma once

#include <vector>

#include "deepxi/residual_stack.h"
#include "nn/layers.h"

namespace sonant::deepxi {

struct Bottleneck {
  Bottleneck(const Scope& scope, const Settings& settings, Index dilation);
  BlockWeights weights() const {
    return {down.weight, down.bias, taps.weight, taps.bias, up.weight, up.bias, taps.form};
  }

  Linear down;
  Convolution taps;
  Linear up;
};

// Deep Xi's ResNet-1.1 (Zhang, Nicolson, Wang, Paliwal and Wang, 2020).
class ResNet final : public Network {
 public:
  ResNet(const Scope& scope, const Settings& settings);

  Sequence operator()(const Sequence& magnitudes, NetworkState* state) const override;
  std::optional<Index> context_frames() const override;

 private:
  Linear stem_;
  const Tensor& stem_scale_;
  std::vector<Bottleneck> blocks_;
  Linear output_;
};

}  // namespace sonant::deepxi
