#pragma once

#include <cmath>
#include <cstring>

#include "core/types.h"

namespace sonant {

// The workers that share one row of a kernel: a warp on a GPU, the lanes of a vector on the CPU. Code outside these
// calls runs on all of them alike, so it may only read. The calls of a lambda must not depend on one another; what one
// `each` wrote, the next call sees. Sums are taken in a fixed order.
class Lanes {
 public:
  static constexpr int warp = 32;

#ifdef __CUDA_ARCH__
  template <class Work>
  __device__ void each(Index count, Work work) const {
#pragma unroll 4
    for (Index i = lane(); i < count; i += warp) work(i);
    __syncwarp();
  }

  template <class Read, class Put>
  __device__ void map(Index count, Read read, Put put) const {
    read_ahead<4>(lane(), warp, count, read, put);
    __syncwarp();
  }

  template <class Work>
  __device__ void once(Work work) const {
    __syncwarp();
    if (lane() == 0) work();
    __syncwarp();
  }

  template <class Term>
  __device__ float sum(Index count, Term term) const {
    float total = 0;
#pragma unroll 4
    for (Index i = lane(); i < count; i += warp) total += term(i);
    for (int distance = warp / 2; distance > 0; distance /= 2) total += __shfl_xor_sync(~0U, total, distance);
    __syncwarp();
    return total;
  }

  template <class Term>
  __device__ float max(Index count, Term term) const {
    float top = -INFINITY;
    for (Index i = lane(); i < count; i += warp) top = fmaxf(top, term(i));
    for (int distance = warp / 2; distance > 0; distance /= 2) top = fmaxf(top, __shfl_xor_sync(~0U, top, distance));
    __syncwarp();
    return top;
  }

  template <class Term, class Put>
  __device__ void column_sums(Index rows, Index columns, Term term, Put put) const {
#pragma unroll 1
    for (Index column = lane(); column < columns; column += warp) {
      float total = 0;
      read_ahead<16>(
          0, 1, rows, [&](Index row) { return term(row, column); }, [&](Index, float value) { total += value; });
      put(column, total);
    }
    __syncwarp();
  }

 private:
  // Issues `depth` reads before it waits for any. A branch would serialise them, so a read past the end repeats this
  // lane's first read instead. Any other element may be being written by another lane.
  template <int depth, class Read, class Put>
  __device__ static void read_ahead(int first, int step, Index end, Read read, Put put) {
    const int count = static_cast<int>(end);
#pragma unroll 1
    for (; first < count; first += depth * step) {
      decltype(read(0)) values[depth];
#pragma unroll
      for (int k = 0; k < depth; ++k) values[k] = read(first + k * step < count ? first + k * step : first);
#pragma unroll
      for (int k = 0; k < depth; ++k) {
        if (first + k * step < count) put(first + k * step, values[k]);
      }
    }
  }

  __device__ static int lane() { return static_cast<int>(threadIdx.x) % warp; }
#else
  template <class Work>
  void each(Index count, Work work) const {
#pragma omp simd
    for (Index i = 0; i < count; ++i) work(i);
  }

  // put(i, read(i)) for each i. In `each`, a GPU cannot start a load until the store before it has been issued; here it
  // reads ahead. So `read` must write nothing, and may be called more than once.
  template <class Read, class Put>
  void map(Index count, Read read, Put put) const {
    each(count, [&](Index i) { put(i, read(i)); });
  }

  template <class Work>
  void once(Work work) const {
    work();
  }

  template <class Term>
  float sum(Index count, Term term) const {
    float partial[16] = {};
    Index first = 0;
    for (; first + 16 <= count; first += 16) each(16, [&](Index lane) { partial[lane] += term(first + lane); });
    float total = sum_of(partial);
    for (; first < count; ++first) total += term(first);
    return total;
  }

  // NaN is passed over.
  template <class Term>
  float max(Index count, Term term) const {
    const auto larger = [](float value, float top) { return value > top ? value : top; };
    float top = -INFINITY, partial[16];
    each(16, [&](Index lane) { partial[lane] = top; });
    Index first = 0;
    for (; first + 16 <= count; first += 16)
      each(16, [&](Index lane) { partial[lane] = larger(term(first + lane), partial[lane]); });
    for (const float value : partial) top = larger(value, top);
    for (; first < count; ++first) top = larger(term(first), top);
    return top;
  }

  // put(column, the sum over rows of term(row, column)) for each column. `term` must write nothing.
  template <class Term, class Put>
  void column_sums(Index rows, Index columns, Term term, Put put) const {
    constexpr Index block = 64;
    for (Index first = 0; first < columns; first += block) {
      const Index width = columns - first < block ? columns - first : block;
      float total[block] = {};
      for (Index row = 0; row < rows; ++row) each(width, [&](Index i) { total[i] += term(row, first + i); });
      each(width, [&](Index i) { put(first + i, total[i]); });
    }
  }

 private:
  static float sum_of(const float (&partial)[16]) {
    using Quad = float __attribute__((vector_size(16)));
    Quad quads[4];
    std::memcpy(quads, partial, sizeof quads);
    const Quad total = (quads[0] + quads[2]) + (quads[1] + quads[3]);
    return (total[0] + total[2]) + (total[1] + total[3]);
  }
#endif
};

// A kernel's body is a struct of its arguments. An element body has `operator()(Index element)`; a row body has
// `operator()(Index row, Lanes)`.
template <class Body>
concept RowBody = requires(const Body& body) { body(Index{}, Lanes{}); };

}  // namespace sonant
