#include "ops/cpu_tiles.h"

#include <algorithm>

#include "core/threads.h"
#include "core/vectors.h"
#include "ops/cpu_vector.h"

namespace sonant {
namespace {

// `rows` rows by `vectors` vectors of the result, summed in registers.
template <int width, int rows, int vectors>
void multiply_tile(const TileProduct& product, Index top, const float* b, float* c, Index columns) {
  Vector<width> sums[rows][vectors] = {};
  const float* a[rows];
#pragma GCC unroll 8
  for (int row = 0; row < rows; ++row)
    a[row] = product.a + (product.a_rows == nullptr ? (top + row) * product.a_row_stride : product.a_rows[top + row]);
  const Index a_step = product.a_depth_stride, b_step = product.b_depth_stride;
  for (Index segment = 0; segment < product.segments; ++segment) {
    const Index first = segment * product.a_segment_stride, end = first + product.depth * a_step;
#pragma GCC unroll 2
    for (Index at = first; at != end; at += a_step, b += b_step) {
      const Vector<width> low = load<width>(b), high = load<width>(b + (vectors - 1) * width);
#pragma GCC unroll 8
      for (int row = 0; row < rows; ++row) {
        sums[row][0] += a[row][at] * low;
        if constexpr (vectors == 2) sums[row][1] += a[row][at] * high;
      }
    }
  }
  const bool adds = product.c.adds;
  const Index c_stride = product.c_stride;
  if (columns == vectors * width) {
#pragma GCC unroll 8
    for (int row = 0; row < rows; ++row, c += c_stride) {
      store(c, adds ? load<width>(c) + sums[row][0] : sums[row][0]);
      if constexpr (vectors == 2) store(c + width, adds ? load<width>(c + width) + sums[row][1] : sums[row][1]);
    }
    return;
  }
  float tile[rows][vectors * width];
#pragma GCC unroll 8
  for (int row = 0; row < rows; ++row) {
    store(tile[row], sums[row][0]);
    if constexpr (vectors == 2) store(tile[row] + width, sums[row][1]);
  }
#pragma GCC unroll 1
  for (int row = 0; row < rows; ++row) {
    for (Index column = 0; column < columns; ++column) Sink{c, adds}.put(row * c_stride + column, tile[row][column]);
  }
}

// Spreads its requests over the tiles of a product, since a burst would fill the core's queue and stall it.
class Fetcher {
 public:
  Fetcher(const UpcomingPair& upcoming, Index tiles) : left_(upcoming) {
    for (std::size_t range = 0; range < left_.size(); ++range)
      share_[range] = left_[range].bytes == 0 ? 0 : divide_up(left_[range].bytes, tiles * line);
  }

  void fetch_share() {
    for (std::size_t range = 0; range < left_.size(); ++range) {
      Upcoming& left = left_[range];
      for (Index count = share_[range]; count > 0 && left.bytes > 0; --count) {
        __builtin_prefetch(left.first, 0, 2);
        left = {static_cast<const char*>(left.first) + line, left.bytes - line};
      }
    }
  }

 private:
  static constexpr Index line = 64;

  UpcomingPair left_;
  Index share_[2] = {};
};

// As many tiles of this height as fit, and then lower ones.
template <int width, int rows, int vectors>
void multiply_strip(const TileProduct& product, Index row, Index column, Fetcher& fetcher) {
  const float* b = product.b + column / panel_width * product.b_panel_stride + column % panel_width;
  for (; row + rows <= product.rows; row += rows) {
    fetcher.fetch_share();
    multiply_tile<width, rows, vectors>(product, row, b, product.c.data + row * product.c_stride + column,
                                        std::min<Index>(vectors * width, product.columns - column));
  }
  if constexpr (rows > 1) multiply_strip<width, rows == 6 ? 4 : rows / 2, vectors>(product, row, column, fetcher);
}

template <int width, class Row>
void copy_into_panel(Row row_at, Index depth, Index columns, float* panel) {
  if (columns < panel_width) std::fill_n(panel, depth * panel_width, 0.0F);
  const Index whole = columns / width * width;
  for (Index row = 0; row < depth; ++row, panel += panel_width) {
    const float* from = row_at(row);
#pragma GCC unroll 8
    for (Index i = 0; i < panel_width; i += width) {
      if (i < whole) store(panel + i, load<width>(from + i));
    }
    Lanes{}.each(columns - whole, [&](Index i) { panel[whole + i] = from[whole + i]; });
  }
}

}  // namespace

void multiply_tiles(const TileProduct& product) {
  if (product.rows == 0) return;
  with_vector_width([&]<int width>() {
    constexpr int tallest = width == 16 ? 8 : 6;  // AVX-512 has 32 registers, and the others 16
    Fetcher fetcher(product.upcoming, divide_up(product.rows, tallest) * divide_up(product.columns, 2 * width));
    Index column = 0;
    for (; column + width < product.columns; column += 2 * width)
      multiply_strip<width, tallest, 2>(product, 0, column, fetcher);
    if (column < product.columns) multiply_strip<width, 8, 1>(product, 0, column, fetcher);
  });
}

void pack_panel(const ProductCall::Side& b, Index depth, Index columns, float* panel) {
  const auto* from = static_cast<const float*>(b.data);
  with_vector_width([&]<int width>() {
    if (!b.is_transposed)
      return copy_into_panel<width>([&](Index row) { return from + row * b.stride; }, depth, columns, panel);
    if (columns < panel_width) std::fill_n(panel, depth * panel_width, 0.0F);
    transpose<width>(from, b.stride, columns, depth, panel, panel_width);
  });
}

void gather_panel(const float* b, const Index* rows, Index depth, Index columns, float* panel) {
  with_vector_width(
      [&]<int width>() { copy_into_panel<width>([&](Index row) { return b + rows[row]; }, depth, columns, panel); });
}

void pack_panels(const ProductCall::Side& b, Index depth, Index columns, float* panels) {
  parallel_ranges(divide_up(columns, panel_width), 1024 / (depth + 1), [&](Index begin, Index end) {
    for (Index first = begin * panel_width; first < end * panel_width; first += panel_width) {
      const float* from = static_cast<const float*>(b.data) + first * (b.is_transposed ? b.stride : 1);
      pack_panel({from, b.stride, b.is_transposed}, depth, std::min(panel_width, columns - first),
                 panels + first * depth);
    }
  });
}

void packed_product(const ProductCall& call) {
  constexpr Index block_rows = 64, multiplies_per_thread = 1 << 16;
  const Index panels = divide_up(call.columns, panel_width), blocks = divide_up(call.rows, block_rows);
  const Index row_stride = call.a.is_transposed ? 1 : call.a.stride,
              depth_stride = call.a.is_transposed ? call.a.stride : 1;
  const Index task_cost = std::min(call.rows, block_rows) * call.depth * panel_width;
  parallel_ranges(blocks * panels, multiplies_per_thread / task_cost, [&](Index begin, Index end) {
    for (Index task = begin; task < end; ++task) {
      const Index row = task / panels * block_rows, column = task % panels * panel_width;
      multiply_tiles({static_cast<const float*>(call.a.data) + row * row_stride, row_stride, depth_stride,
                      static_cast<const float*>(call.b.data) + column * call.depth, panel_width, 0,
                      std::min(block_rows, call.rows - row), std::min(panel_width, call.columns - column), call.depth,
                      call.c + row * call.c_stride + column, call.c_stride});
    }
  });
}

}  // namespace sonant
