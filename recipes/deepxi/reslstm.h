#pragma once

#include <vector>

#include "deepxi/network.h"
#include "nn/layers.h"

namespace sonant::deepxi {

// The residual LSTM of Nicolson and Paliwal, 2019. If it is not causal, each block adds an LSTM that runs backward.
class ResLstm final : public Network {
 public:
  ResLstm(const Scope& scope, const Settings& settings);
  Sequence operator()(const Sequence& magnitudes, NetworkState* state) const override;

 private:
  Linear stem_;
  LayerNorm stem_norm_;
  std::vector<Lstm> forward_, backward_;
  Linear output_;
};

}  // namespace sonant::deepxi
