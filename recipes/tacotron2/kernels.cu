#include "core/gpu/runtime.cuh"
#include "tacotron2/attention_kernels.h"
#include "tacotron2/decoding_kernels.h"
#include "tacotron2/guided_attention_kernels.h"

namespace sonant::gpu {

using namespace tacotron2;

template void launch(Index, const Neighbourhoods<float>&);
template void launch(Index, const Neighbourhoods<Bf16>&);
template void launch(Index, const Energies&);
template void launch(Index, const Align&);
template void launch(Index, const EndStep&);
template void launch(Index, const Context<float>&);
template void launch(Index, const Context<Bf16>&);
template void launch(Index, const WeightGradients<float>&);
template void launch(Index, const WeightGradients<Bf16>&);
template void launch(Index, const ActivationGradients<float>&);
template void launch(Index, const ActivationGradients<Bf16>&);
template void launch(Index, const QueryGradient<float>&);
template void launch(Index, const QueryGradient<Bf16>&);
template void launch(Index, const GuidedLoss&);
template void launch(Index, const GuidedLossBackward&);

}  // namespace sonant::gpu
