#include "core/gpu/runtime.cuh"
#include "deepxi/input_kernels.h"
#include "deepxi/kernels.h"
#include "deepxi/mixture_kernels.h"

namespace sonant::gpu {

using namespace deepxi;

template void launch(Index, const NoiseGain&);
template void launch(Index, const AddNoise&);
template void launch(Index, const SumNoises&);
template void launch(Index, const ScaleRows&);
template void launch(Index, const FillWithOnes&);
template void launch(Index, const ConvolveBlocks&);
template void launch(Index, const FilterSpectra&);
template void launch(Index, const MeasureAmplitudes&);
template void launch(Index, const NormalizeMagnitudes&);
template void launch(Index, const PriorSnr&);
template void launch(Index, const MapSnr&);
template void launch(Index, const UnmapSnr&);
template void launch(Index, const SnrOfMask&);
template void launch(Index, const GainFromSnr&);
template void launch(Index, const NoisePower&);
template void launch(Index, const MaskFrameErrors&);
template void launch(Index, const MaskUtteranceLoss&);
template void launch(Index, const MaskLossBackward&);

}  // namespace sonant::gpu
