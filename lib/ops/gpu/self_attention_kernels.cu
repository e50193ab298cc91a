#include "core/gpu/runtime.cuh"
#include "ops/self_attention_kernels.h"

namespace sonant::gpu {

template void launch(Index, const SplitHeads<float>&);
template void launch(Index, const SplitHeads<Bf16>&);
template void launch(Index, const JoinHeads&);
template void launch(Index, const CausalSoftmax<float>&);
template void launch(Index, const CausalSoftmax<Bf16>&);
template void launch(Index, const CausalSoftmaxBackward<float>&);
template void launch(Index, const CausalSoftmaxBackward<Bf16>&);

}  // namespace sonant::gpu
