#include "data/length_groups.h"

#include <algorithm>
#include <functional>

namespace sonant {

std::vector<std::vector<Index>> group_by_length(const std::vector<Index>& lengths, GroupLimits limits) {
  std::vector<Index> order;
  for (Index place = 0; place < std::ssize(lengths); ++place) {
    if (lengths[place] > 0) order.push_back(place);
  }
  std::ranges::stable_sort(order, std::greater(), [&](Index place) { return lengths[place]; });

  std::vector<std::vector<Index>> groups;
  for (auto first = order.begin(); first != order.end(); first += std::ssize(groups.back())) {
    const Index fitting = std::min({limits.items, limits.padded_length / lengths[*first], order.end() - first});
    groups.emplace_back(first, first + std::max<Index>(fitting, 1));
  }
  return groups;
}

}  // namespace sonant
