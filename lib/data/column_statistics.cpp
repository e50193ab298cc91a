#include "data/column_statistics.h"

#include <algorithm>
#include <cmath>

#include "core/threads.h"
#include "core/vectors.h"

namespace sonant {

void ColumnTotals::add_rows(std::span<const float> matrix) {
  const Index columns = std::ssize(values);
  rows += std::ssize(matrix) / columns;
  vectorized([matrix, columns, sums = values.data(), square_sums = squares.data()] {
    for (Index first = 0; first < std::ssize(matrix); first += columns) {
      for (Index column = 0; column < columns; ++column) {
        const double value = matrix[first + column];
        sums[column] += value;
        square_sums[column] += value * value;
      }
    }
  });
}

ColumnStatistics measure_columns(Index parts, Index columns,
                                 const std::function<void(Index, ColumnTotals&)>& add_part) {
  std::vector<ColumnTotals> totals(parts, ColumnTotals(columns));
  parallel_items(parts, [&](Index part) { add_part(part, totals[part]); });

  ColumnStatistics statistics;
  for (Index column = 0; column < columns; ++column) {
    double values = 0, squares = 0, rows = 0;
    for (const ColumnTotals& part : totals) {
      values += part.values[column];
      squares += part.squares[column];
      rows += static_cast<double>(part.rows);
    }
    rows = std::max(rows, 1.0);
    const double mean = values / rows;
    statistics.mean.push_back(static_cast<float>(mean));
    statistics.deviation.push_back(static_cast<float>(std::sqrt(std::max(squares / rows - mean * mean, 0.0))));
  }
  return statistics;
}

}  // namespace sonant
