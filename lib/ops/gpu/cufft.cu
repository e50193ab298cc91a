#include <map>
#include <tuple>

#include "core/gpu/libraries.cuh"
#include "core/memory_pool.h"
#include "ops/stft_kernels.h"

namespace sonant::gpu {
namespace {

struct Plan {
  cufftHandle handle;
  std::size_t workspace_bytes;
};

// Plans are never destroyed, because captured graphs use them. Their workspace comes from the pool.
const Plan& get_plan(Index row_count, Index fft_size, cufftType type) {
  static std::map<std::tuple<Index, Index, cufftType>, Plan> plans;
  const std::tuple key(row_count, fft_size, type);
  if (const auto found = plans.find(key); found != plans.end()) return found->second;
  Plan plan{};
  SONANT_NVIDIA_CALL(cufft, cufftCreate, &plan.handle);
  SONANT_NVIDIA_CALL(cufft, cufftSetAutoAllocation, plan.handle, 0);
  SONANT_NVIDIA_CALL(cufft, cufftMakePlan1d, plan.handle, static_cast<int>(fft_size), type, static_cast<int>(row_count),
                     &plan.workspace_bytes);
  SONANT_NVIDIA_CALL(cufft, cufftSetStream, plan.handle, stream());
  return plans[key] = plan;
}

// Calls execute(plan, first_row) for chunks that cover the rows of `frames`. A plan serves one row count, so there is
// one chunk for each hexadecimal digit of the count. That bounds the plans at 15 per digit, whatever shapes occur.
template <class Execute>
void for_each_chunk(const Tensor& frames, cufftType type, Execute execute) {
  Index first_row = 0;
  for (int shift = 28; shift >= 0; shift -= 4) {
    const Index row_count = (frames.rows() - first_row) >> shift << shift;
    if (row_count == 0) continue;
    const Plan& plan = get_plan(row_count, frames.columns(), type);
    const auto workspace = allocate(frames.device(), plan.workspace_bytes);
    SONANT_NVIDIA_CALL(cufft, cufftSetWorkArea, plan.handle, workspace.get());
    execute(plan.handle, first_row);
    first_row += row_count;
  }
}

cufftComplex* get_spectrum(const Tensor& spectra, Index row, Index fft_size) {
  return static_cast<cufftComplex*>(spectra.address()) + row * (fft_size / 2 + 1);
}

// cuFFT overwrites the spectra that it inverts, and needs the first and last bin to be real.
struct CopyForInverse {
  const float* spectra;
  Index floats_per_frame;
  float* copy;

  __device__ void operator()(Index i) const {
    const Index place = i % floats_per_frame;
    copy[i] = place == 1 || place == floats_per_frame - 1 ? 0 : spectra[i];
  }
};

}  // namespace

void real_fft(const Tensor& frames, const Tensor& spectra) {
  const Index fft_size = frames.columns();
  for_each_chunk(frames, CUFFT_R2C, [&](cufftHandle plan, Index row) {
    SONANT_NVIDIA_CALL(cufft, cufftExecR2C, plan, frames.data() + row * fft_size, get_spectrum(spectra, row, fft_size));
  });
}

void inverse_real_fft(const Tensor& spectra, const Tensor& frames) {
  if (frames.rows() == 0) return;
  const Index fft_size = frames.columns();
  const Tensor copy = empty_like(spectra);
  launch(copy.count(), CopyForInverse{spectra.data(), fft_size + 2, copy.data()});
  for_each_chunk(frames, CUFFT_C2R, [&](cufftHandle plan, Index row) {
    SONANT_NVIDIA_CALL(cufft, cufftExecC2R, plan, get_spectrum(copy, row, fft_size), frames.data() + row * fft_size);
  });
}

}  // namespace sonant::gpu
