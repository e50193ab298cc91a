#include "data/column_statistics.h"

#include <gmock/gmock.h>
#include <omp.h>

#include <cmath>

#include "support/audio_files.h"

namespace sonant {
namespace {

using testing::ElementsAre;

struct Item {
  std::span<const float> rows;
};

ColumnStatistics measure(const std::vector<Item>& items) { return measure_items(std::span(items), &Item::rows, 2); }

TEST(ColumnStatistics, AreOverRowsWhateverTheThreads) {
  const std::vector<float> first{1, 5, 1, 5, 1, 5}, second{5, 5}, noise = test::noise_like(5000, 1);
  const ColumnStatistics statistics = measure({{first}, {second}});
  EXPECT_THAT(statistics.mean, ElementsAre(2, 5));
  EXPECT_THAT(statistics.deviation, ElementsAre(testing::FloatEq(std::sqrt(3.0F)), 0));

  std::vector<Item> items;
  for (std::size_t place = 0; place < noise.size(); place += 2) items.push_back({std::span(noise).subspan(place, 2)});
  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  const ColumnStatistics alone = measure(items);
  omp_set_num_threads(3);
  EXPECT_EQ(measure(items).deviation, alone.deviation);
  omp_set_num_threads(threads);
}

TEST(ColumnStatistics, StandardiseAndRestoreEvenAConstantColumn) {
  ColumnStatistics statistics{{1, 5}, {2, 0}};
  statistics.raise_deviation_to(0.5);
  const std::vector<float> matrix{3, 5, -3, 6};
  std::vector<float> result(matrix.size());
  statistics.standardize(matrix, result.data());
  EXPECT_THAT(result, ElementsAre(1, 0, -2, 2));
  statistics.restore(result);
  EXPECT_EQ(result, matrix);
}

}  // namespace
}  // namespace sonant
