#include "core/gpu/runtime.cuh"
#include "hifigan/inverse_stft_kernels.h"
#include "hifigan/loss_kernels.h"
#include "hifigan/waveform_kernels.h"
#include "hifigan/weight_norm_kernels.h"
#include "ops/layer_norm_kernels.h"
#include "ops/reduce_kernels.h"

namespace sonant::gpu {

using namespace hifigan;

template void launch(Index, const NormalizeFilters&);
template void launch(Index, const NormalizeFiltersBackward&);
template void launch(Index, const ColumnSums<WeighedCell>&);
template void launch(Index, const RowSums<WeighedCell>&);
template void launch(Index, const RowSums<CellProduct>&);
template void launch(Index, const DivideBySingularValue&);
template void launch(Index, const DivideBySingularValueBackward&);
template void launch(Index, const FillWindow&);
template void launch(Index, const FromPolar&);
template void launch(Index, const FromPolarBackward&);
template void launch(Index, const FoldPeriod&);
template void launch(Index, const FoldPeriodBackward&);
template void launch(Index, const HalveRate&);
template void launch(Index, const HalveRateBackward&);
template void launch(Index, const RowSums<DistanceCell<ScoreDistance>>&);
template void launch(Index, const RowSums<DistanceCell<FeatureDistance>>&);
template void launch(Index, const RowSums<DistanceCell<SpectralDistance>>&);
template void launch(Index, const DistanceBackward<ScoreDistance>&);
template void launch(Index, const DistanceBackward<FeatureDistance>&);
template void launch(Index, const DistanceBackward<SpectralDistance>&);

}  // namespace sonant::gpu
