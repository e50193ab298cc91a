#pragma once

#include "core/lanes.h"
#include "core/tape.h"

namespace sonant {

// A term is a struct with `float operator()(Index row, Index column)`. This one is a matrix's own cell.
struct Cell {
  const float* x;
  Index stride;
  SONANT_SHARED float operator()(Index row, Index column) const { return x[row * stride + column]; }
};

struct Bf16Cell {
  const Bf16* x;
  Index stride;
  SONANT_SHARED float operator()(Index row, Index column) const { return x[row * stride + column]; }
};

struct SquaredCell {
  const float* x;
  Index stride;
  SONANT_SHARED float operator()(Index row, Index column) const {
    return x[row * stride + column] * x[row * stride + column];
  }
};

// One task adds up `chunk` rows of `block` columns.
template <class Term>
struct ColumnSums {
  Term term;
  Index rows, columns, chunk, block;
  Sink sums;  // [chunks, columns]

  SONANT_SHARED void operator()(Index task, Lanes lanes) const {
    const Index blocks = divide_up(columns, block);
    const Index top = task / blocks * chunk, left = task % blocks * block;
    const Sink out = sums + task / blocks * columns + left;
    lanes.column_sums(
        rows - top < chunk ? rows - top : chunk, columns - left < block ? columns - left : block,
        [&](Index row, Index column) { return term(top + row, left + column); },
        [&](Index column, float total) { out.put(column, total); });
  }
};

// One task adds up `chunk` columns of one row, as far as the row's length.
template <class Term>
struct RowSums {
  Term term;
  const Index* lengths;  // or null
  Index columns, chunk, chunks;
  float* sums;  // [rows, chunks]

  SONANT_SHARED void operator()(Index task, Lanes lanes) const {
    const Index row = task / chunks, left = task % chunks * chunk;
    const Index rest = (lengths == nullptr ? columns : lengths[row]) - left;
    const float total = lanes.sum(rest < chunk ? rest : chunk, [&](Index column) { return term(row, left + column); });
    lanes.once([&] { sums[task] = total; });
  }
};

}  // namespace sonant
