#pragma once

#include <cmath>

#include "core/lanes.h"
#include "core/tape.h"

namespace sonant::hifigan {

SONANT_SHARED float inverse_root(float square) { return 1 / std::sqrt(square + 1e-24F); }

struct NormalizeFilters {
  const float *direction, *length;
  float gain;
  Index columns;
  float* weight;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const float* v = direction + row * columns;
    const float scale = gain * length[row] * inverse_root(lanes.sum(columns, [&](Index i) { return v[i] * v[i]; }));
    put_row(lanes, columns, {weight + row * columns}, [&](Index i) { return v[i] * scale; });
  }
};

struct NormalizeFiltersBackward {
  const float *direction, *length, *dweight;
  float gain;
  Index columns;
  Sink ddirection, dlength;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const float *v = direction + row * columns, *dw = dweight + row * columns;
    const float inverse = inverse_root(lanes.sum(columns, [&](Index i) { return v[i] * v[i]; }));
    const float along = lanes.sum(columns, [&](Index i) { return v[i] * dw[i]; }) * inverse;
    if (dlength.data != nullptr) lanes.once([&] { dlength.put(row, gain * along); });
    if (ddirection.data == nullptr) return;
    const float scale = gain * length[row] * inverse, share = along * inverse;
    put_row(lanes, columns, ddirection + row * columns, [&](Index i) { return scale * (dw[i] - share * v[i]); });
  }
};

// A matrix's cell times a vector's, which follows its rows or its columns.
struct WeighedCell {
  const float *matrix, *vector;
  Index stride, row_step, column_step;

  SONANT_SHARED float operator()(Index row, Index column) const {
    return matrix[row * stride + column] * vector[row * row_step + column * column_step];
  }
};

// One power iteration: `right` is the transposed weight times the last left vector, and `left` the weight times
// `right`.
struct PowerIteration {
  const float *left, *right, *left_square, *right_square;

  SONANT_SHARED float inverse_singular_value() const {
    return inverse_root(*left_square) / inverse_root(*right_square);
  }
};

struct DivideBySingularValue {
  PowerIteration iteration;
  const float* raw;
  Index columns;
  float *weight, *next_left;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const float scale = iteration.inverse_singular_value();
    put_row(lanes, columns, {weight + row * columns}, [&](Index i) { return raw[row * columns + i] * scale; });
    lanes.once([&] { next_left[row] = iteration.left[row] * inverse_root(*iteration.left_square); });
  }
};

struct DivideBySingularValueBackward {
  PowerIteration iteration;
  const float *dweight, *along;  // the sum of dweight times the normalised weight
  Index columns;
  Sink draw;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const float scale = iteration.inverse_singular_value();
    const float share =
        *along * iteration.left[row] * inverse_root(*iteration.left_square) * inverse_root(*iteration.right_square);
    put_row(lanes, columns, draw + row * columns,
            [&](Index i) { return scale * (dweight[row * columns + i] - share * iteration.right[i]); });
  }
};

}  // namespace sonant::hifigan
