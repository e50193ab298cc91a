#include "core/gpu/runtime.cuh"
#include "ops/mel_kernels.h"

namespace sonant::gpu {

template void launch(Index, const LogBands&);
template void launch(Index, const LogBandsBackward&);
template void launch(Index, const CountMelFrames&);
template void launch(Index, const BandGains&);
template void launch(Index, const AdvanceEstimate&);

}  // namespace sonant::gpu
