#pragma once

#include "core/gpu/runtime.cuh"
#include "ops/team.h"

namespace sonant::gpu {

inline constexpr int team_threads = Team::warps * Lanes::warp;

template <class Body>
__global__ void __launch_bounds__(team_threads, 2) run_team(const __grid_constant__ Body body) {
  extern __shared__ __align__(128) char team_memory[];
  body(static_cast<Index>(blockIdx.x), Team(team_memory + Team::staging_bytes));
}

template <class Body>
void launch_teams(Index count, Index scratch_bytes, const Body& body) {
  static const cudaError_t raised =
      cudaFuncSetAttribute(run_team<Body>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                           static_cast<int>(Team::staging_bytes + Team::most_scratch_bytes));
  check(raised, "give a kernel its shared memory");
  run_team<<<static_cast<unsigned>(count), team_threads, Team::staging_bytes + scratch_bytes, stream()>>>(body);
  check(cudaGetLastError(), "launch a fused kernel");
}

}  // namespace sonant::gpu
