#include "deepxi/stack_kernels.h"
#include "ops/gpu/teams.cuh"

namespace sonant::gpu {

using namespace deepxi;

template void launch(Index, const PackBlock<float>&);
template void launch(Index, const PackBlock<Bf16>&);
template void launch(Index, const NextHistory<float>&);
template void launch(Index, const NextHistory<Bf16>&);
template void launch(Index, const PutBlockGradients&);
template void launch_teams(Index, Index, const StackForward<Bf16>&);
template void launch_teams(Index, Index, const StackBackward<Bf16>&);

}  // namespace sonant::gpu
