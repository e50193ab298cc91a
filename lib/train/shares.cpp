#include "train/shares.h"

#include <algorithm>

namespace sonant {
namespace {

// Each process in turn takes all the items that fit in `room` when padded. Some may be left over.
std::vector<Index> fill_in_turn(std::span<const Index> lengths, Index processes, Index room) {
  std::vector<Index> cuts{0};
  for (const Index size = std::ssize(lengths); std::ssize(cuts) <= processes;) {
    const Index first = cuts.back();
    cuts.push_back(first == size ? size : std::min(size, first + room / std::max<Index>(lengths[first], 1)));
  }
  return cuts;
}

}  // namespace

std::vector<Index> cut_into_shares(std::span<const Index> lengths, Index processes) {
  const Index size = std::ssize(lengths);
  std::vector<Index> equal{0};
  for (Index process = 0; process < processes; ++process)
    equal.push_back(equal.back() + size / processes + (process < size % processes ? 1 : 0));

  // A smaller gain would not repay the new shapes, each of which a card has to capture.
  Index too_small = 0, enough = equal[1] * lengths[0] * 9 / 10;
  const auto fits = [&](Index room) { return fill_in_turn(lengths, processes, room).back() == size; };
  if (!fits(enough)) return equal;
  while (enough - too_small > 1) {
    const Index middle = (too_small + enough) / 2;
    (fits(middle) ? enough : too_small) = middle;
  }
  return fill_in_turn(lengths, processes, enough);
}

}  // namespace sonant
