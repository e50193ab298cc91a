#include "core/step_graphs.h"

#include <algorithm>

#include "core/gpu/card.h"
#include "core/memory_pool.h"

namespace sonant {

Index StepGraphs::get_max_bytes(Device device) {
  constexpr Index max_bytes = Index{2} << 30;
  return device.is_cuda() ? std::min(gpu::current_card().memory_bytes / 16, max_bytes) : max_bytes;
}

void StepGraphs::run(const Key& key, const Backend::Work& step) {
  if (device_.is_cpu()) return step();
  const ScratchScope scratch;
  auto entry = graphs_.find(key);
  if (node_count_ < max_node_count_) {
    if (entry == graphs_.end()) {
      entry = graphs_.try_emplace(key).first;
    } else if (!entry->second) {
      Backend::Graph graph = backend(device_).capture(step);
      entry->second = std::move(graph.replay);
      node_count_ += graph.node_count;
    }
  }
  if (scratch_bytes_in_use(device_) != 0) throw std::logic_error("a tensor outlived its scratch scope");
  (entry != graphs_.end() && entry->second ? entry->second : step)();
}

}  // namespace sonant
