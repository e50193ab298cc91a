#include "core/gpu/runtime.cuh"
#include "ops/crf_kernels.h"

namespace sonant::gpu {

template void launch(Index, const CrfMoves&);
template void launch(Index, const CrfForward<true>&);
template void launch(Index, const CrfForward<false>&);
template void launch(Index, const CrfShares&);
template void launch(Index, const CrfBacktrace&);
template void launch(Index, const CrfLosses&);
template void launch(Index, const CrfTokenShares&);
template void launch(Index, const CrfMoveSlopes&);

}  // namespace sonant::gpu
