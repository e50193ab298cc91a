#include "core/gpu/runtime.cuh"
#include "ops/ctc_kernels.h"
#include "ops/gather_tree_kernels.h"

namespace sonant::gpu {

template void launch(Index, const CtcNorms&);
template void launch(Index, const CtcPaths&);
template void launch(Index, const CtcLosses&);
template void launch(Index, const CtcBackward&);
template void launch(Index, const GatherTree&);

}  // namespace sonant::gpu
