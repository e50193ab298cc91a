#pragma once

#include <cstdint>

// Marks a function that the CPU loops and the GPU kernels both call.
#ifdef __CUDACC__
#define SONANT_SHARED __host__ __device__ __forceinline__
#else
#define SONANT_SHARED inline
#endif

namespace sonant {

using Index = std::int64_t;  // every size, length and offset
using Id = std::int32_t;     // every symbol, tag and speaker

SONANT_SHARED constexpr Index divide_up(Index value, Index divisor) { return (value + divisor - 1) / divisor; }
SONANT_SHARED constexpr Index round_up(Index value, Index multiple) { return divide_up(value, multiple) * multiple; }

}  // namespace sonant
