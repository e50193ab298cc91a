#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "core/types.h"

namespace sonant {

// Running sums over the rows of matrices [rows, columns].
struct ColumnTotals {
  explicit ColumnTotals(Index columns) : values(columns), squares(columns) {}
  void add_rows(std::span<const float> matrix);

  std::vector<double> values, squares;
  Index rows = 0;
};

struct ColumnStatistics {
  std::vector<float> mean, deviation;

  // Standardising divides by the deviation, and a column may be constant.
  void raise_deviation_to(float lowest) {
    for (float& value : deviation) value = std::max(value, lowest);
  }

  // Of a matrix [rows, columns]. These two are inline so that a recipe's build vectorises them.
  void standardize(std::span<const float> matrix, float* result) const {
    for (std::size_t first = 0; first < matrix.size(); first += mean.size()) {
      for (std::size_t column = 0; column < mean.size(); ++column)
        result[first + column] = (matrix[first + column] - mean[column]) / deviation[column];
    }
  }
  void restore(std::span<float> matrix) const {
    for (std::size_t first = 0; first < matrix.size(); first += mean.size()) {
      for (std::size_t column = 0; column < mean.size(); ++column)
        matrix[first + column] = matrix[first + column] * deviation[column] + mean[column];
    }
  }
};

// The mean and population deviation of each column, over the rows that add_part(part, totals) adds for each part. Parts
// run in parallel and are summed in order, so the result does not depend on the threads.
ColumnStatistics measure_columns(Index parts, Index columns, const std::function<void(Index, ColumnTotals&)>& add_part);

// The same over the features [frames, columns] of the items, or of 2,000 evenly spread ones if there are more.
template <class Item>
ColumnStatistics measure_items(std::span<const Item> items, std::span<const float> Item::* features, Index columns) {
  const Index count = std::min<Index>(std::ssize(items), 2000);
  return measure_columns(count, columns, [&](Index part, ColumnTotals& totals) {
    totals.add_rows(items[part * std::ssize(items) / count].*features);
  });
}

}  // namespace sonant
