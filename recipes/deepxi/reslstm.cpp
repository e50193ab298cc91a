#include "deepxi/reslstm.h"

#include "ops/elementwise.h"

namespace sonant::deepxi {

ResLstm::ResLstm(const Scope& scope, const Settings& settings)
    : stem_(scope / "stem", settings.bins(), settings.width, 1),
      stem_norm_(scope / "stem", settings.width, norm_epsilon),
      output_(scope / "output", settings.width, settings.bins()) {
  for (Index block = 0; block < settings.blocks; ++block) {
    forward_.emplace_back(scope / "blocks" / block / "forward", settings.width, settings.width);
    if (!settings.causal) backward_.emplace_back(scope / "blocks" / block / "backward", settings.width, settings.width);
  }
}

Sequence ResLstm::operator()(const Sequence& magnitudes, NetworkState* state) const {
  auto* states = state == nullptr ? nullptr : &state_as<std::vector<LstmState>>(*state);
  if (states != nullptr) states->resize(forward_.size());
  Sequence x = magnitudes.with(relu(stem_norm_(stem_(magnitudes.values))));  // [batch, frames, width]
  for (std::size_t block = 0; block < forward_.size(); ++block) {
    Tensor sum = add(x.values, forward_[block](x, {}, states == nullptr ? nullptr : &(*states)[block]).values);
    if (!backward_.empty()) sum = add(sum, backward_[block](x, {.is_reversed = true}).values);
    x.values = sum;
  }
  return x.with(output_(x.values));
}

}  // namespace sonant::deepxi
