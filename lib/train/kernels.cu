#include "core/gpu/runtime.cuh"
#include "train/optimizer_kernels.h"

namespace sonant::gpu {

template void launch(Index, const SeedLoss&);
template void launch(Index, const Judge&);
template void launch(Index, const AdamUpdate&);
template void launch(Index, const SettleBuffers&);

}  // namespace sonant::gpu
