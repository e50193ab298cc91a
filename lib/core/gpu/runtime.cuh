#pragma once

#include <cuda_runtime.h>

#include "core/gpu/card.h"
#include "core/lanes.h"

namespace sonant::gpu {

// The one stream that kernels and library calls run on.
cudaStream_t stream();

void check(cudaError_t status, const char* action);

template <class Body>
inline constexpr int block_threads = RowBody<Body> ? 128 : 256;

// Left alone, the compiler aims at 32 registers, and gets there by waiting for each load in turn. The bounds allow 64.
template <class Body>
__global__ void __launch_bounds__(block_threads<Body>, 1024 / block_threads<Body>) run_body(Index count, Body body) {
  const Index thread = static_cast<Index>(blockIdx.x) * blockDim.x + threadIdx.x;
  if constexpr (RowBody<Body>) {
    if (thread / Lanes::warp < count) body(thread / Lanes::warp, Lanes{});
  } else {
    if (thread < count) body(thread);
  }
}

template <class Body>
void launch(Index count, const Body& body) {
  constexpr int block = block_threads<Body>;
  const Index threads = RowBody<Body> ? count * Lanes::warp : count;
  run_body<<<static_cast<unsigned>(divide_up(threads, block)), block, 0, stream()>>>(count, body);
  check(cudaGetLastError(), "launch a kernel");
}

}  // namespace sonant::gpu
