#include <climits>

#include "core/gpu/libraries.cuh"
#include "ops/product_kernels.h"

namespace sonant::gpu {

namespace {

// The header overloads these two names, so their types are spelled out, and checked against it.
using GemmEx = cublasStatus_t (*)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int, const void*,
                                  const void*, cudaDataType, int, const void*, cudaDataType, int, const void*, void*,
                                  cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t);
using BatchedGemmEx = cublasStatus_t (*)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                                         const void*, const void*, cudaDataType, int, long long, const void*,
                                         cudaDataType, int, long long, const void*, void*, cudaDataType, int, long long,
                                         int, cublasComputeType_t, cublasGemmAlgo_t);
static_assert(sizeof(static_cast<GemmEx>(&cublasGemmEx)) ==
              sizeof(static_cast<BatchedGemmEx>(&cublasGemmStridedBatchedEx)));

cublasOperation_t operation(const ProductCall::Side& side) { return side.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N; }

int narrow(Index size) {
  if (size > INT_MAX) throw Error("a matrix is too large for cuBLAS; lower train.batch_size");
  return static_cast<int>(size);
}

}  // namespace

// cuBLAS is column-major, and sees each of our matrices transposed: so it computes c' = b' a'.
void product(const ProductCall& call) {
  const cudaDataType type = call.is_bf16 ? CUDA_R_16BF : CUDA_R_32F;
  const float one = 1, kept = call.c.adds ? 1 : 0;
  const int rows = narrow(call.rows), columns = narrow(call.columns), depth = narrow(call.depth);
  const int a_stride = narrow(call.a.stride), b_stride = narrow(call.b.stride), c_stride = narrow(call.c_stride);
  if (call.count == 1) {
    return check(SONANT_NVIDIA_AS(cublas, cublasGemmEx, GemmEx)(
                     cublas(), operation(call.b), operation(call.a), columns, rows, depth, &one, call.b.data, type,
                     b_stride, call.a.data, type, a_stride, &kept, call.c.data, CUDA_R_32F, c_stride,
                     CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
                 "cublasGemmEx");
  }
  check(SONANT_NVIDIA_AS(cublas, cublasGemmStridedBatchedEx, BatchedGemmEx)(
            cublas(), operation(call.b), operation(call.a), columns, rows, depth, &one, call.b.data, type, b_stride,
            call.b_step, call.a.data, type, a_stride, call.a_step, &kept, call.c.data, CUDA_R_32F, c_stride,
            call.c_step, narrow(call.count), CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
        "cublasGemmStridedBatchedEx");
}

}  // namespace sonant::gpu
