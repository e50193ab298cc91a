#pragma once

#include <algorithm>

#include "core/launch.h"
#include "ops/reduce_kernels.h"

// Sums for the insides of ops; they record no gradient. Chunks are fixed, so no sum depends on the number of threads.
namespace sonant {

// How many columns one task should sum: a card wants a thread for each.
inline Index column_block(Device device) { return device.is_cuda() ? Lanes::warp : 64; }

// Puts the sums over rows into `sums` [columns], if it has an address.
template <class Term>
void sum_columns(Device device, Index rows, Index columns, const Term& term, Sink sums) {
  if (sums.data == nullptr) return;
  constexpr Index chunk = 128;
  const Index chunks = std::max<Index>(divide_up(rows, chunk), 1), block = column_block(device);
  const Tensor partial = chunks > 1 ? Tensor::empty({chunks, columns}, device) : Tensor();
  launch(device, chunks * divide_up(columns, block), std::min(rows, chunk) * block,
         ColumnSums<Term>{term, rows, columns, chunk, block, partial ? Sink{partial.data()} : sums});
  if (partial) sum_columns(device, chunks, columns, Cell{partial.data(), columns}, sums);
}

// The sums [rows] over columns; over the first lengths[row] of them if `lengths` is given.
template <class Term>
Tensor sum_rows(Device device, Index rows, Index columns, const Term& term, const Tensor& lengths = {}) {
  constexpr Index chunk = 2048;
  const Index chunks = std::max<Index>(divide_up(columns, chunk), 1);
  Tensor sums = Tensor::empty({rows * chunks}, device);
  launch(device, rows * chunks, std::min(columns, chunk),
         RowSums<Term>{term, lengths.data<Index>(), columns, chunk, chunks, sums.data()});
  return chunks == 1 ? sums : sum_rows(device, rows, chunks, Cell{sums.data(), chunks});
}

inline void sum_columns(const Tensor& x, Sink sums) {
  sum_columns(x.device(), x.rows(), x.columns(), Cell{x.data(), x.columns()}, sums);
}

// [1]
inline Tensor sum_all(const Tensor& x) { return sum_rows(x.device(), 1, x.count(), Cell{x.data(), 0}); }

}  // namespace sonant
