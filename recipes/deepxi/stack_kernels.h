#pragma once

#include "deepxi/residual_stack.h"
#include "ops/layer_norm_kernels.h"
#include "ops/team.h"

// Only the dilated convolution looks across frames. So one kernel takes a tile of frames from that convolution in one
// block to the same point in the next, and the same going backward.
namespace sonant::deepxi {

// Beside a normalised row, this is all that the backward pass needs: the cells above `floor` are those that ReLU let
// through.
struct RowScale {
  float inverse_deviation, floor;
};

template <class T>
struct Normalized {
  T* values;  // [rows, channels]; null if they are not kept
  RowScale* scales;
  Index channels;

  // Rectifies and normalises value(i), into `tile_row` and into `values`.
  template <class Value>
  SONANT_SHARED void forward(Index row, Lanes lanes, T* tile_row, Value value) const {
    const Moments moments = moments_of(lanes, channels, norm_epsilon, [&](Index i) { return fast::relu(value(i)); });
    const float floor = static_cast<T>(-moments.mean * moments.inverse_deviation);
    const float above_floor = floor + std::fabs(floor) * (sizeof(T) == 2 ? 0x1p-7F : 0x1p-23F);
    lanes.each(channels, [&](Index i) {
      const float x = value(i), y = fast::at_least((x - moments.mean) * moments.inverse_deviation, above_floor);
      tile_row[i] = x <= 0 ? floor : y;
    });
    if (values == nullptr) return;
    lanes.each(channels, [&](Index i) { values[row * channels + i] = tile_row[i]; });
    lanes.once([&] { scales[row] = {moments.inverse_deviation, floor}; });
  }

  // Calls put(i, the gradient of value i).
  template <class Put>
  SONANT_SHARED void backward(Index row, Lanes lanes, const float* dy, Put put) const {
    const RowScale scale = scales[row];
    const auto y = [&](Index i) -> float { return values[row * channels + i]; };
    normalize_backward(
        lanes, channels, scale.inverse_deviation, y, [&](Index i) { return dy[i]; },
        [&](Index i, float slope) { put(i, y(i) <= scale.floor ? 0 : slope); });
  }
};

// A team's tile: the left side of its next product, and the result of its last.
template <class T>
struct Tile {
  static constexpr Index height = 32;

  Team team;
  Index first, rows, left_stride, result_stride;

  SONANT_SHARED T* left(Index row) const { return team.scratch<T>() + row * left_stride; }
  SONANT_SHARED float* result(Index row) const {
    return team.scratch<float>(height * left_stride * sizeof(T)) + row * result_stride;
  }

  SONANT_SHARED void multiply(const Panels<T>& weights, Upcoming next, Upcoming also = {}) const {
    team.multiply(left(0), left_stride, rows, weights, result(0), result_stride, {next, also});
  }

  // This tile's rows of a matrix, if there is one.
  template <class Element>
  SONANT_SHARED Upcoming in(const Element* matrix, Index columns) const {
    return matrix == nullptr ? Upcoming{}
                             : Upcoming{matrix + first * columns, rows * columns * static_cast<Index>(sizeof(Element))};
  }
  SONANT_SHARED Upcoming in(const Normalized<T>& kept) const { return in(kept.values, kept.channels); }

  // Calls work(row in the tile, row in the batch, lanes).
  template <class Work>
  SONANT_SHARED void each_row(Work work) const {
    team.rows(rows, [&](Index row, Lanes lanes) { work(row, first + row, lanes); });
  }

  SONANT_SHARED void sum_left(Index columns, float* sums) const {
    constexpr Index block = 32;
    team.rows(divide_up(columns, block), [&](Index part, Lanes lanes) {
      const Index start = part * block;
      lanes.column_sums(
          rows, columns - start < block ? columns - start : block,
          [&](Index row, Index i) -> float { return left(row)[start + i]; },
          [&](Index i, float total) { sums[start + i] = total; });
    });
  }
};

template <class T>
struct StackLayout {
  Positions positions;
  Index rows, width, narrow, taps;

  // Rows are padded so that they do not all start in one bank, or one set of the cache.
  SONANT_SHARED Index left_stride() const {
    return round_up(width > taps * narrow ? width : taps * narrow, 16) + (sizeof(T) == 2 ? 8 : 16);
  }
  SONANT_SHARED Index result_stride() const { return round_up(width > narrow ? width : narrow, 16) + 16; }
  Index scratch_bytes() const {
    return Tile<T>::height * (left_stride() * sizeof(T) + result_stride() * sizeof(float));
  }
  Index tiles() const { return divide_up(rows, Tile<T>::height); }

  SONANT_SHARED Tile<T> tile(Index task, Team team) const {
    const Index first = task * Tile<T>::height;
    return {team, first, rows - first < Tile<T>::height ? rows - first : Tile<T>::height, left_stride(),
            result_stride()};
  }
};

// The frames of a narrow tensor that a convolution reads: `offset` from each frame, and on by `step`.
template <class T>
struct Taps {
  const T* values;
  const float* history;  // [batch, -offset, narrow], or null
  Index offset, step;

  // Frame `frame` of an item, or zeros.
  template <class To>
  SONANT_SHARED void copy(const StackLayout<T>& layout, Index item, Index frame, bool is_wanted, Lanes lanes,
                          To* to) const {
    const Index narrow = layout.narrow;
    if (is_wanted && frame >= 0 && frame < layout.positions.lengths[item]) {
      lanes.each(narrow, [&](Index i) { to[i] = values[(item * layout.positions.frames + frame) * narrow + i]; });
    } else if (is_wanted && frame < 0 && history != nullptr) {
      lanes.each(narrow, [&](Index i) { to[i] = history[(frame - (item + 1) * offset) * narrow + i]; });
    } else {
      lanes.each(narrow, [&](Index i) { to[i] = 0.0F; });
    }
  }

  // All of them for one row, side by side.
  SONANT_SHARED void gather(const StackLayout<T>& layout, Index row, Lanes lanes, T* to) const {
    const Index item = row / layout.positions.frames, frame = row % layout.positions.frames;
    for (Index tap = 0; tap < layout.taps; ++tap) {
      copy(layout, item, frame + offset + tap * step, frame < layout.positions.lengths[item], lanes,
           to + tap * layout.narrow);
    }
  }
};

template <class T>
struct NextHistory {
  StackLayout<T> layout;
  Taps<T> taps;
  float* history;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index item = row / -taps.offset;
    taps.copy(layout, item, layout.positions.lengths[item] + taps.offset + row % -taps.offset, true, lanes,
              history + row * layout.narrow);
  }
};

template <class T>
struct PackBlock {
  PanelSource<T> down, taps, up;

  SONANT_SHARED Index rows() const { return down.rows_to_fill() + taps.rows_to_fill() + up.rows_to_fill(); }
  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index in_taps = row - down.rows_to_fill(), in_up = in_taps - taps.rows_to_fill();
    if (in_taps < 0) return down(row, lanes);
    if (in_up < 0) return taps(in_taps, lanes);
    up(in_up, lanes);
  }
};

// The second half of one block and the first half of the next. A half is absent if its weights are.
template <class T>
struct StackForward {
  StackLayout<T> layout;
  float* x;

  Taps<T> sources;
  Panels<T> taps, up;
  const float *taps_bias, *up_bias;
  Normalized<T> mixed;

  Panels<T> down;
  const float* down_bias;
  Normalized<T> wide, narrow;

  SONANT_SHARED void operator()(Index task, Team team) const {
    const Tile<T> tile = layout.tile(task, team);
    const Index width = layout.width;
    if (up.data != nullptr) {
      tile.each_row([&](Index at, Index row, Lanes lanes) { sources.gather(layout, row, lanes, tile.left(at)); });
      tile.multiply(taps, tile.in(mixed), tile.in(x, width));
      tile.each_row([&](Index at, Index row, Lanes lanes) {
        mixed.forward(row, lanes, tile.left(at), [&](Index i) { return tile.result(at)[i] + taps_bias[i]; });
      });
      tile.multiply(up, tile.in(wide));
    }
    tile.each_row([&](Index at, Index row, Lanes lanes) {
      if (up.data != nullptr)
        lanes.each(width, [&](Index i) { x[row * width + i] += tile.result(at)[i] + up_bias[i]; });
      if (down.data != nullptr) wide.forward(row, lanes, tile.left(at), [&](Index i) { return x[row * width + i]; });
    });
    if (down.data == nullptr) return;
    tile.multiply(down, tile.in(narrow));
    tile.each_row([&](Index at, Index row, Lanes lanes) {
      narrow.forward(row, lanes, tile.left(at), [&](Index i) { return tile.result(at)[i] + down_bias[i]; });
    });
  }
};

// Back through the first half of one block and the second half of the one before. It leaves the left sides of the
// weights' gradients, and each tile's share of the biases'.
template <class T>
struct StackBackward {
  StackLayout<T> layout;
  float* dx;
  Index bias_stride;

  Taps<T> sources;
  Panels<T> taps, down;
  Normalized<T> narrow, wide;
  T *dgathered, *dnarrow;
  float* ddown_bias;

  Panels<T> up;
  Normalized<T> mixed;
  T *dx_copy, *dmixed;  // the copy may be null
  float *dup_bias, *dtaps_bias;

  SONANT_SHARED void operator()(Index task, Team team) const {
    const Tile<T> tile = layout.tile(task, team);
    const Index width = layout.width, gathered = layout.taps * layout.narrow;
    const auto through_norm = [&](const Normalized<T>& norm, T* kept, float* dbias) {
      tile.each_row([&](Index at, Index row, Lanes lanes) {
        norm.backward(row, lanes, tile.result(at),
                      [&](Index i, float slope) { kept[row * layout.narrow + i] = tile.left(at)[i] = slope; });
      });
      tile.sum_left(layout.narrow, dbias + task * bias_stride);
    };
    if (down.data != nullptr) {
      tile.each_row([&](Index at, Index row, Lanes lanes) {
        sources.gather(layout, row, lanes, tile.left(at));
        lanes.each(gathered, [&](Index i) { dgathered[row * gathered + i] = tile.left(at)[i]; });
      });
      tile.multiply(taps, tile.in(narrow), tile.in(dx, width));
      through_norm(narrow, dnarrow, ddown_bias);
      tile.multiply(down, tile.in(wide));
    }
    tile.each_row([&](Index at, Index row, Lanes lanes) {
      if (down.data != nullptr)
        wide.backward(row, lanes, tile.result(at), [&](Index i, float slope) { dx[row * width + i] += slope; });
      if (up.data != nullptr) lanes.each(width, [&](Index i) { tile.left(at)[i] = dx[row * width + i]; });
      if (dx_copy != nullptr) lanes.each(width, [&](Index i) { dx_copy[row * width + i] = tile.left(at)[i]; });
    });
    if (up.data == nullptr) return;
    tile.sum_left(width, dup_bias + task * bias_stride);
    tile.multiply(up, tile.in(mixed), tile.in(dmixed, layout.narrow));
    through_norm(mixed, dmixed, dtaps_bias);
  }
};

// Hands one block's gradients to its weights. A row is one of the narrow channels, or after those a wide one.
struct PutBlockGradients {
  Index width, narrow, taps;
  const float *down, *taps_first, *up;  // the second is [taps, narrow, narrow]
  const float *down_bias, *taps_bias, *up_bias;
  Sink ddown, ddown_bias, dtaps, dtaps_bias, dup, dup_bias;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const auto put = [&](Sink to, Index to_row, const float* from, Index from_row, Index count) {
      if (to.data != nullptr)
        lanes.each(count, [&](Index i) { to.put(to_row * count + i, from[from_row * count + i]); });
    };
    if (row >= narrow) {
      put(dup, row - narrow, up, row - narrow, narrow);
      return put(dup_bias, row - narrow, up_bias, row - narrow, 1);
    }
    put(ddown, row, down, row, width);
    put(ddown_bias, row, down_bias, row, 1);
    for (Index tap = 0; tap < taps; ++tap) put(dtaps, row * taps + tap, taps_first, tap * narrow + row, narrow);
    put(dtaps_bias, row, taps_bias, row, 1);
  }
};

}  // namespace sonant::deepxi
