// The CPU's fp32 matmul: cache blocking around the register tiles of cpu_tiles.cpp.
//
// oneDNN's sgemm is not an option. It points the stack pointer at a heap buffer, so any signal handler that interrupts
// it, including one of a host program, overwrites the heap (oneDNN issue 4845). On AVX2 its matmul primitive uses the
// same kernel.

#include <algorithm>
#include <limits>

#include "core/memory_pool.h"
#include "core/threads.h"
#include "core/vectors.h"
#include "ops/cpu_tiles.h"
#include "ops/cpu_vector.h"

namespace sonant {
namespace {

// A panel of b, [block_depth, panel_width], fits in the L1 cache, and a block of a, [block_rows, block_depth], in L2.
// block_rows is a multiple of every tile height.
constexpr Index block_depth = 256, block_rows = 120, block_columns = 512;
// The padding keeps the rows of a packed block of a in different cache sets.
constexpr Index packed_a_stride = block_depth + 16;

struct Range {
  Index begin, end;
};

// The submatrix that starts at (row, column).
ProductCall::Side get_submatrix(const ProductCall::Side& matrix, Index row, Index column) {
  const Index offset = matrix.is_transposed ? column * matrix.stride + row : row * matrix.stride + column;
  return {static_cast<const float*>(matrix.data) + offset, matrix.stride, matrix.is_transposed};
}

// A block of a in row-major order: `a` itself, or its transpose in `buffer`.
ProductCall::Side make_row_major(const ProductCall::Side& a, Index row_count, Index depth, float* buffer) {
  if (!a.is_transposed) return a;
  with_vector_width([&]<int width>() {
    transpose<width>(static_cast<const float*>(a.data), a.stride, depth, row_count, buffer, packed_a_stride);
  });
  return {buffer, packed_a_stride, false};
}

// Computes the given rows and columns of c on the calling thread.
void multiply_range(const ProductCall& call, Range rows, Range columns) {
  constexpr Index packed_b_size = block_depth * block_columns, packed_a_size = block_rows * packed_a_stride;
  auto* packed_b = reinterpret_cast<float*>(thread_scratch((packed_b_size + packed_a_size) * sizeof(float), false));
  float* packed_a = packed_b + packed_b_size;
  // Equal blocks, so that a depth of 257 does not end with a pass over c for a single term.
  const Index depth_step = divide_up(call.depth, divide_up(call.depth, block_depth));
  for (Index column = columns.begin; column < columns.end; column += block_columns) {
    const Index column_count = std::min(block_columns, columns.end - column);
    for (Index term = 0; term < call.depth; term += depth_step) {
      const Index depth = std::min(depth_step, call.depth - term);
      const Sink c{call.c.data + column, call.c.adds || term > 0};
      for (Index row = rows.begin; row < rows.end; row += block_rows) {
        const Index row_count = std::min(block_rows, rows.end - row);
        const ProductCall::Side a = make_row_major(get_submatrix(call.a, row, term), row_count, depth, packed_a);
        for (Index offset = 0; offset < column_count; offset += panel_width) {
          const Index width = std::min(panel_width, column_count - offset);
          // With a single block of rows no panel is used again, so all share one buffer, which stays in L1.
          float* panel = packed_b + (rows.end - rows.begin > block_rows ? offset * depth : 0);
          if (row == rows.begin) pack_panel(get_submatrix(call.b, term, column + offset), depth, width, panel);
          multiply_tiles({static_cast<const float*>(a.data), a.stride, 1, panel, panel_width, 0, row_count, width,
                          depth, c + (row * call.c_stride + offset), call.c_stride});
        }
      }
    }
  }
}

// Range `index` of `range_count` nearly equal ranges of [0, size), each of which starts at a multiple of `unit`.
Range get_range(Index size, Index unit, Index index, Index range_count) {
  const Index unit_count = divide_up(size, unit);
  return {unit_count * index / range_count * unit, std::min(unit_count * (index + 1) / range_count * unit, size)};
}

}  // namespace

// Threads divide c into a grid. Each element is summed in the same order whatever the grid, so the number of threads
// does not change the result.
void cpu_product(const ProductCall& call) {
  constexpr Index min_multiplies_per_thread = 1 << 17, row_unit = 8;
  // In multiplies: what it costs a thread to pack or to read one element of an operand.
  constexpr Index element_cost = 16;
  const Index max_threads =
      std::clamp<Index>(call.rows * call.columns * call.depth / min_multiplies_per_thread, 1, thread_count());
  Index grid_rows = 1, grid_columns = 1, min_cost = std::numeric_limits<Index>::max();
  for (Index candidate = 1; candidate <= max_threads; ++candidate) {
    const Index height = round_up(divide_up(call.rows, candidate), row_unit);
    const Index width = round_up(divide_up(call.columns, max_threads / candidate), panel_width);
    const Index cost = height * width + element_cost * (height + width);
    if (cost >= min_cost) continue;
    min_cost = cost;
    grid_rows = candidate;
    grid_columns = max_threads / candidate;
  }
  parallel_ranges(grid_rows * grid_columns, 1, [&](Index begin, Index end) {
    for (Index task = begin; task < end; ++task) {
      multiply_range(call, get_range(call.rows, row_unit, task / grid_columns, grid_rows),
                     get_range(call.columns, panel_width, task % grid_columns, grid_columns));
    }
  });
}

}  // namespace sonant
