#include "core/gpu/runtime.cuh"
#include "ops/batch_norm_kernels.h"
#include "ops/convolution_kernels.h"
#include "ops/dropout_kernels.h"
#include "ops/elementwise_kernels.h"
#include "ops/embedding_kernels.h"
#include "ops/layer_norm_kernels.h"
#include "ops/loss_kernels.h"
#include "ops/lstm_kernels.h"
#include "ops/product_kernels.h"
#include "ops/reduce_kernels.h"
#include "ops/sequence_kernels.h"
#include "ops/stft_kernels.h"
#include "ops/team.h"

namespace sonant::gpu {

template void launch(Index, const PadFrames<float>&);
template void launch(Index, const PadFrames<Bf16>&);
template void launch(Index, const TrimFrames<float>&);
template void launch(Index, const TrimFrames<Bf16>&);
template void launch(Index, const ScaleLengths&);
template void launch(Index, const KeepHistory<float>&);
template void launch(Index, const KeepHistory<Bf16>&);
template void launch(Index, const Put<float>&);
template void launch(Index, const Put<Bf16>&);
template void launch(Index, const Add&);
template void launch(Index, const AddPositions&);
template void launch(Index, const Activate<Relu>&);
template void launch(Index, const ActivateBackward<Relu>&);
template void launch(Index, const Activate<Sigmoid>&);
template void launch(Index, const ActivateBackward<Sigmoid>&);
template void launch(Index, const NormalizeRows&);
template void launch(Index, const NormalizeRowsBackward&);
template void launch(Index, const ScaleChannels&);
template void launch(Index, const ColumnSums<CellProduct>&);
template void launch(Index, const FrameLosses<CrossEntropy>&);
template void launch(Index, const FrameLossesBackward<CrossEntropy>&);
template void launch(Index, const CopyRows<float, float>&);
template void launch(Index, const CopyRows<float, Bf16>&);
template void launch(Index, const CopyRows<Bf16, float>&);
template void launch(Index, const ColumnSums<Cell>&);
template void launch(Index, const RowSums<Cell>&);
template void launch(Index, const RowSums<SquaredCell>&);
template void launch(Index, const KeepRealFrames&);
template void launch(Index, const FillLengths&);
template void launch(Index, const WindowFrames&);
template void launch(Index, const OverlapAdd&);
template void launch(Index, const ScaleForAdjoint&);
template void launch(Index, const FoldEdges&);
template void launch(Index, const Magnitude&);
template void launch(Index, const MagnitudeBackward&);
template void launch(Index, const ApplyGain&);
template void launch(Index, const PutColumns&);
template void launch(Index, const Activate<Tanh>&);
template void launch(Index, const ActivateBackward<Tanh>&);
template void launch(Index, const FrameLosses<AbsoluteError>&);
template void launch(Index, const FrameLossesBackward<AbsoluteError>&);
template void launch(Index, const FrameLosses<SquaredError>&);
template void launch(Index, const FrameLossesBackward<SquaredError>&);
template void launch(Index, const CopyRows<Bf16, Bf16>&);
template void launch(Index, const ColumnSums<Bf16Cell>&);
template void launch(Index, const PanelSource<float>&);
template void launch(Index, const PanelSource<Bf16>&);
template void launch(Index, const Drop&);
template void launch(Index, const Embed&);
template void launch(Index, const EmbedBackward&);
template void launch(Index, const CountFrames&);
template void launch(Index, const FrameShares&);
template void launch(Index, const ColumnSums<MeanShare>&);
template void launch(Index, const ColumnSums<VarianceShare>&);
template void launch(Index, const TrackStatistics&);
template void launch(Index, const InverseDeviation&);
template void launch(Index, const NormalizeFrames&);
template void launch(Index, const ColumnSums<ScaleSlope>&);
template void launch(Index, const NormalizeFramesBackward&);
template void launch(Index, const LstmCell<float>&);
template void launch(Index, const LstmCell<Bf16>&);
template void launch(Index, const LstmCellBackward<float>&);
template void launch(Index, const LstmCellBackward<Bf16>&);

}  // namespace sonant::gpu
