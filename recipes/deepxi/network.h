#pragma once

#include <any>
#include <memory>
#include <optional>

#include "deepxi/settings.h"
#include "nn/parameters.h"
#include "ops/sequence.h"

namespace sonant::deepxi {

inline constexpr float norm_epsilon = 1e-6F;

// What a causal network remembers between the pieces of one stream. It starts empty.
using NetworkState = std::any;

// The state as a network's own type, which is made on first use.
template <class State>
State& state_as(NetworkState& state) {
  return state.has_value() ? std::any_cast<State&>(state) : state.emplace<State>();
}

class Network {
 public:
  virtual ~Network() = default;

  // Noisy magnitudes to logits, both [batch, frames, bins].
  virtual Sequence operator()(const Sequence& magnitudes, NetworkState* state) const = 0;

  // How many frames to either side decide a frame, or nothing if there is no such bound.
  virtual std::optional<Index> context_frames() const { return std::nullopt; }
};

std::unique_ptr<Network> make_network(const Scope& scope, const Settings& settings);

}  // namespace sonant::deepxi
