#include <optional>

#include "core/gpu/libraries.cuh"
#include "core/memory_pool.h"
#include "ops/convolution_kernels.h"

namespace sonant::gpu {
namespace {

constexpr float one = 1, zero = 0;

// Frames run along the width of an image of height 1.
struct Descriptors {
  cudnnTensorDescriptor_t x = nullptr, y = nullptr;
  cudnnFilterDescriptor_t weight = nullptr;
  cudnnConvolutionDescriptor_t convolution = nullptr;

  Descriptors() {
    SONANT_NVIDIA_CALL(cudnn, cudnnCreateTensorDescriptor, &x);
    SONANT_NVIDIA_CALL(cudnn, cudnnCreateTensorDescriptor, &y);
    SONANT_NVIDIA_CALL(cudnn, cudnnCreateFilterDescriptor, &weight);
    SONANT_NVIDIA_CALL(cudnn, cudnnCreateConvolutionDescriptor, &convolution);
  }
};

// cuDNN reads descriptors during the call, so one set serves every convolution.
const Descriptors& describe(const ConvolutionSizes& sizes) {
  static const Descriptors all;
  const int batch = static_cast<int>(sizes.batch), in = static_cast<int>(sizes.in), out = static_cast<int>(sizes.out);
  SONANT_NVIDIA_CALL(cudnn, cudnnSetTensor4dDescriptor, all.x, CUDNN_TENSOR_NHWC, CUDNN_DATA_BFLOAT16, batch, in, 1,
                     static_cast<int>(sizes.padded_frames()));
  SONANT_NVIDIA_CALL(cudnn, cudnnSetTensor4dDescriptor, all.y, CUDNN_TENSOR_NHWC, CUDNN_DATA_BFLOAT16, batch, out, 1,
                     static_cast<int>(sizes.frames));
  SONANT_NVIDIA_CALL(cudnn, cudnnSetFilter4dDescriptor, all.weight, CUDNN_DATA_BFLOAT16, CUDNN_TENSOR_NHWC, out, in, 1,
                     static_cast<int>(sizes.taps));
  SONANT_NVIDIA_CALL(cudnn, cudnnSetConvolution2dDescriptor, all.convolution, 0, 0, 1, 1, 1,
                     static_cast<int>(sizes.dilation), CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT);
  SONANT_NVIDIA_CALL(cudnn, cudnnSetConvolutionMathType, all.convolution, CUDNN_TENSOR_OP_MATH);
  return all;
}

// The deterministic algorithms that use tensor cores.
constexpr auto forward_algorithm = CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM;
constexpr auto input_gradient_algorithm = CUDNN_CONVOLUTION_BWD_DATA_ALGO_1;
constexpr auto weight_gradient_algorithm = CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1;

// Empty if cuDNN does not support the shape with that algorithm.
using WorkspaceBytes = std::optional<std::size_t>;

template <class Query, class... Arguments>
WorkspaceBytes query_workspace(Query query, Arguments... arguments) {
  std::size_t bytes = 0;
  const cudnnStatus_t status = query(cudnn(), arguments..., &bytes);
  // cuDNN 9 gives each cause its own status, within the same thousand.
  if (status == CUDNN_STATUS_NOT_SUPPORTED || status / 1000 == 3) return std::nullopt;
  check(status, "querying the workspace of a convolution");
  return bytes;
}

WorkspaceBytes query_forward_workspace(const Descriptors& of) {
  return query_workspace(SONANT_NVIDIA(cudnn, cudnnGetConvolutionForwardWorkspaceSize), of.x, of.weight, of.convolution,
                         of.y, forward_algorithm);
}

WorkspaceBytes query_input_gradient_workspace(const Descriptors& of) {
  return query_workspace(SONANT_NVIDIA(cudnn, cudnnGetConvolutionBackwardDataWorkspaceSize), of.weight, of.y,
                         of.convolution, of.x, input_gradient_algorithm);
}

WorkspaceBytes query_weight_gradient_workspace(const Descriptors& of) {
  return query_workspace(SONANT_NVIDIA(cudnn, cudnnGetConvolutionBackwardFilterWorkspaceSize), of.x, of.y,
                         of.convolution, of.weight, weight_gradient_algorithm);
}

}  // namespace

bool supports_convolution(const ConvolutionSizes& sizes) {
  return query_forward_workspace(describe(sizes)).has_value();
}

bool supports_convolution_gradients(const ConvolutionSizes& sizes) {
  const Descriptors& of = describe(sizes);
  return query_input_gradient_workspace(of) && query_weight_gradient_workspace(of);
}

void convolve(const ConvolutionSizes& sizes, const Tensor& x, const Tensor& weight, const Tensor& y) {
  const Descriptors& of = describe(sizes);
  const std::size_t bytes = query_forward_workspace(of).value();
  SONANT_NVIDIA_CALL(cudnn, cudnnConvolutionForward, cudnn(), &one, of.x, x.address(), of.weight, weight.address(),
                     of.convolution, forward_algorithm, allocate(y.device(), bytes).get(), bytes, &zero, of.y,
                     y.address());
}

void convolve_input_gradient(const ConvolutionSizes& sizes, const Tensor& dy, const Tensor& weight, const Tensor& dx) {
  const Descriptors& of = describe(sizes);
  const std::size_t bytes = query_input_gradient_workspace(of).value();
  SONANT_NVIDIA_CALL(cudnn, cudnnConvolutionBackwardData, cudnn(), &one, of.weight, weight.address(), of.y,
                     dy.address(), of.convolution, input_gradient_algorithm, allocate(dx.device(), bytes).get(), bytes,
                     &zero, of.x, dx.address());
}

void convolve_weight_gradient(const ConvolutionSizes& sizes, const Tensor& dy, const Tensor& x, const Tensor& dweight) {
  const Descriptors& of = describe(sizes);
  const std::size_t bytes = query_weight_gradient_workspace(of).value();
  SONANT_NVIDIA_CALL(cudnn, cudnnConvolutionBackwardFilter, cudnn(), &one, of.x, x.address(), of.y, dy.address(),
                     of.convolution, weight_gradient_algorithm, allocate(x.device(), bytes).get(), bytes, &zero,
                     of.weight, dweight.address());
}

}  // namespace sonant::gpu
