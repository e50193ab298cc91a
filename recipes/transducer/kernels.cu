#include "core/gpu/runtime.cuh"
#include "transducer/joint_kernels.h"

namespace sonant::gpu {

using namespace transducer;

template void launch(Index, const PadBias&);
template void launch(Index, const Activate<float>&);
template void launch(Index, const Activate<Bf16>&);
template void launch(Index, const ScoreMoves&);
template void launch(Index, const SumPaths&);
template void launch(Index, const Flows&);
template void launch(Index, const LogitSlopes<float>&);
template void launch(Index, const LogitSlopes<Bf16>&);
template void launch(Index, const SpreadSlopes<float>&);
template void launch(Index, const SpreadSlopes<Bf16>&);
template void launch(Index, const AddChunkSums&);

}  // namespace sonant::gpu
