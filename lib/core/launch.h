#pragma once

#include "core/backend.h"
#include "core/gpu/card.h"
#include "core/lanes.h"
#include "core/threads.h"
#include "core/vectors.h"

namespace sonant {

namespace gpu {
// Instantiated for each body by the kernels.cu of the body's folder.
template <class Body>
void launch(Index count, const Body& body);
}  // namespace gpu

// A GPU keeps no order among rows, so the rehearsal device takes them last first.
inline Index in_order_of(Device device, Index row, Index count) { return device.is_cpu() ? row : count - 1 - row; }

// Runs `body` for each element or row in [0, count). `row_cost` is about how many elements a row touches: it decides
// whether threads pay, and never the result.
template <class Body>
void launch(Device device, Index count, Index row_cost, const Body& body) {
  if (count == 0) return;
  if constexpr (gpu::is_built) {
    if (device.is_cuda()) return gpu::launch(count, body);
  }
  submit_on_host(device, [=] {
    // Threads split at whole vectors, so that an element meets the same instructions whatever their number.
    constexpr Index unit = RowBody<Body> ? 1 : 256;
    constexpr Index elements_per_thread = 8192;
    parallel_ranges(divide_up(count, unit), elements_per_thread / (unit * row_cost + 1), [&](Index begin, Index end) {
      vectorized([&] {
        const Body local = body;  // a copy that no store can alias
        if constexpr (RowBody<Body>) {
          for (Index row = begin; row < end; ++row) local(in_order_of(device, row, count), Lanes{});
        } else {
          const Index first = begin * unit, last = end * unit < count ? end * unit : count;
          Lanes{}.each(last - first, [&](Index i) { local(first + i); });
        }
      });
    });
  });
}

template <class Body>
  requires(!RowBody<Body>)
void launch(Device device, Index count, const Body& body) {
  launch(device, count, 1, body);
}

}  // namespace sonant
