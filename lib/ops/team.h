#pragma once

#include <array>

#include "core/lanes.h"
#include "core/tensor.h"

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <mma.h>
#endif

namespace sonant {

// The right side of a product is read in panels of this many columns.
inline constexpr Index panel_width = 32;

// That side, laid out as [panels, depth, panel_width], with zeros past its own sizes. In bf16 the depth is a multiple
// of 16, and the left side needs that many columns, all finite.
template <class T>
struct Panels {
  const T* data;
  Index depth, columns;

  SONANT_SHARED static Index padded_depth(Index depth) { return sizeof(T) == 2 ? round_up(depth, 16) : depth; }
  SONANT_SHARED static Index count_for(Index depth, Index columns) {
    return padded_depth(depth) * round_up(columns, panel_width);
  }
  SONANT_SHARED Index count() const { return count_for(depth, columns); }
};

// Memory that the work after a product will touch. The CPU fetches it during the product, which leaves its bus idle.
struct Upcoming {
  const void* first = nullptr;
  Index bytes = 0;
};
using UpcomingPair = std::array<Upcoming, 2>;

// Where such a side comes from: its cell (row, column) is at row / group * group_stride + row % group * row_stride +
// column * column_stride.
template <class T>
struct PanelSource {
  const float* weights;
  Index depth, columns, row_stride, column_stride, group, group_stride;
  T* panels;

  SONANT_SHARED Index rows_to_fill() const { return Panels<T>::count_for(depth, columns) / panel_width; }
  Panels<T> result() const { return {panels, depth, columns}; }

  // As the body of a kernel over rows_to_fill().
  SONANT_SHARED void operator()(Index task, Lanes lanes) const {
    const Index padded = Panels<T>::padded_depth(depth), row = task % padded, first = task / padded * panel_width;
    const Index count = row >= depth ? 0 : columns - first < panel_width ? columns - first : panel_width;
    const Index start = row / group * group_stride + row % group * row_stride + first * column_stride;
    T* to = panels + task * panel_width;
    lanes.each(count, [&](Index i) { to[i] = weights[start + i * column_stride]; });
    lanes.each(panel_width - count, [&](Index i) { to[count + i] = 0.0F; });
  }
};

// A weight [rows, columns] as that side, and transposed.
template <class T>
PanelSource<T> panels_of(const Tensor& weight, T* to) {
  return {weight.data(), weight.rows(), weight.columns(), weight.columns(), 1, weight.rows(), 0, to};
}
template <class T>
PanelSource<T> transposed_panels_of(const Tensor& weight, T* to) {
  return {weight.data(), weight.columns(), weight.rows(), 1, weight.columns(), weight.columns(), 0, to};
}

void multiply_on_thread(const float* a, Index a_stride, Index rows, const Panels<float>& b, float* c, Index c_stride,
                        const UpcomingPair& upcoming);
void multiply_on_thread(const Bf16* a, Index a_stride, Index rows, const Panels<Bf16>& b, float* c, Index c_stride,
                        const UpcomingPair& upcoming);

// The workers that share one task of a tuned kernel: a block of warps on a GPU, one thread on the CPU. Such a kernel
// alternates products and row work on data that stays close, where plain kernels would each go through memory. Every
// worker makes every call, and each call sees what the earlier ones wrote.
class Team {
 public:
  static constexpr int warps = 16;
  static constexpr Index fragment = 16;  // on a GPU, the left side is read in whole multiples of this many rows
  static constexpr Index staging_bytes = warps * fragment * fragment * sizeof(float);
  static constexpr Index most_scratch_bytes = 80 << 10;  // with the staging, what every card with bf16 has

  SONANT_SHARED explicit Team(char* scratch) : scratch_(scratch) {}

  // The team's own memory, aligned to 32 bytes.
  template <class T>
  SONANT_SHARED T* scratch(Index byte_offset = 0) const {
    return reinterpret_cast<T*>(scratch_ + byte_offset);
  }

  // Calls work(row, Lanes) for each row.
  template <class Work>
  SONANT_SHARED void rows(Index count, Work work) const {
#ifdef __CUDA_ARCH__
    for (Index row = threadIdx.x / Lanes::warp; row < count; row += warps) work(row, Lanes{});
    __syncthreads();
#else
    for (Index row = 0; row < count; ++row) work(row, Lanes{});
#endif
  }

  // c [rows, b.columns] = a b. In bf16, `a` is aligned to 32 bytes and its stride is a multiple of 8.
  template <class T>
  SONANT_SHARED void multiply(const T* a, Index a_stride, Index rows, const Panels<T>& b, float* c, Index c_stride,
                              [[maybe_unused]] const UpcomingPair& upcoming = {}) const {
#ifdef __CUDA_ARCH__
    multiply_on_tensor_cores(a, a_stride, rows, b, c, c_stride);
#else
    multiply_on_thread(a, a_stride, rows, b, c, c_stride, upcoming);
#endif
  }

 private:
#ifdef __CUDACC__
  __device__ void multiply_on_tensor_cores(const Bf16* a, Index a_stride, Index rows, const Panels<Bf16>& b, float* c,
                                           Index c_stride) const {
#if __CUDA_ARCH__ >= 800
    namespace wmma = nvcuda::wmma;
    constexpr int size = fragment;
    const int warp = threadIdx.x / Lanes::warp, depth = static_cast<int>(b.padded_depth(b.depth));
    const int across = static_cast<int>(divide_up(b.columns, size)), down = static_cast<int>(divide_up(rows, size));
    // Results pass through here, so that the edges of `c` need no padding.
    float* staged = reinterpret_cast<float*>(scratch_ - staging_bytes) + warp * size * size;
    for (int piece = warp; piece < across * down; piece += warps) {
      const int row = piece / across * size, column = piece % across * size;
      const auto* left = reinterpret_cast<const __nv_bfloat16*>(a) + row * a_stride;
      const auto* right = reinterpret_cast<const __nv_bfloat16*>(b.data) + column / panel_width * panel_width * depth +
                          column % panel_width;
      wmma::fragment<wmma::accumulator, size, size, size, float> sums;
      wmma::fill_fragment(sums, 0.0F);
#pragma unroll 4
      for (int k = 0; k < depth; k += size) {
        wmma::fragment<wmma::matrix_a, size, size, size, __nv_bfloat16, wmma::row_major> left_piece;
        wmma::fragment<wmma::matrix_b, size, size, size, __nv_bfloat16, wmma::row_major> right_piece;
        wmma::load_matrix_sync(left_piece, left + k, static_cast<unsigned>(a_stride));
        wmma::load_matrix_sync(right_piece, right + k * panel_width, panel_width);
        wmma::mma_sync(sums, left_piece, right_piece, sums);
      }
      wmma::store_matrix_sync(staged, sums, size, wmma::mem_row_major);
      __syncwarp();
      for (int cell = threadIdx.x % Lanes::warp; cell < size * size; cell += Lanes::warp) {
        const int i = row + cell / size, j = column + cell % size;
        if (i < rows && j < b.columns) c[i * c_stride + j] = staged[cell];
      }
      __syncwarp();
    }
    __syncthreads();
#else
    __trap();  // bf16 is never chosen on such a card
#endif
  }
#endif

  char* scratch_;
};

}  // namespace sonant
