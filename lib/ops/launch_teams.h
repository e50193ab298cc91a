#pragma once

#include <type_traits>

#include "core/launch.h"
#include "core/memory_pool.h"
#include "ops/team.h"

namespace sonant {

namespace gpu {
// Instantiated for each bf16 body by the kernels.cu of the body's folder.
template <class Body>
void launch_teams(Index count, Index scratch_bytes, const Body& body);
}  // namespace gpu

// Whether an op may use its fused kernels.
inline bool runs_teams(Device device) { return device.is_cpu() || device.allows_fused_kernels; }

// Runs `body(task, Team)` for each task. `T` is the type of the body's operands.
template <class T, template <class> class Body>
void launch_teams(Device device, Index count, Index scratch_bytes, const Body<T>& body) {
  if (count == 0) return;
  if constexpr (gpu::is_built && std::is_same_v<T, Bf16>) {
    if (device.is_cuda()) return gpu::launch_teams(count, scratch_bytes, body);
  }
  submit_on_host(device, [=] {
    parallel_ranges(count, 1, [&](Index begin, Index end) {
      char* scratch = thread_scratch(scratch_bytes, !device.is_cpu());
      vectorized([&] {
        const Body<T> local = body;
        for (Index task = begin; task < end; ++task) local(in_order_of(device, task, count), Team(scratch));
      });
    });
  });
}

}  // namespace sonant
