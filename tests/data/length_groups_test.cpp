#include "data/length_groups.h"

#include <gtest/gtest.h>

namespace sonant {
namespace {

using Groups = std::vector<std::vector<Index>>;

TEST(LengthGroups, KeepToEitherLimitAndPassOverEmptyItems) {
  const std::vector<Index> lengths{2, 9, 0, 2, 4, 1, 3};
  EXPECT_EQ(group_by_length(lengths, {.items = 4}), (Groups{{1, 4, 6, 0}, {3, 5}}));
  EXPECT_EQ(group_by_length(lengths, {.padded_length = 8}), (Groups{{1}, {4, 6}, {0, 3, 5}}));
  EXPECT_EQ(group_by_length(lengths, {2, 8}), (Groups{{1}, {4, 6}, {0, 3}, {5}}));
  EXPECT_EQ(group_by_length({0}, {}), Groups());
}

}  // namespace
}  // namespace sonant
