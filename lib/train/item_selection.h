#pragma once

#include <algorithm>
#include <functional>
#include <ranges>
#include <vector>

#include "train/recipe.h"

// For recipes whose items have an `utterance`, a `content` hash and a length in `frames`.
namespace sonant {

// Returns up to `count` items, evenly spaced over `items` sorted by id, followed by the other items. The result does
// not depend on the order of the corpus's rows.
template <class Item>
std::vector<Item> move_spread_to_front(std::vector<Item> items, std::size_t count) {
  std::ranges::sort(items, {}, [](const Item& item) -> const std::string& { return item.utterance.id; });
  count = std::min(count, items.size());
  for (std::size_t index = 0; index < count; ++index) std::swap(items[index], items[index * items.size() / count]);
  return items;
}

template <class Item>
std::vector<Item> select_longest(const std::vector<Item>& items, std::size_t count) {
  std::vector<Item> longest(std::min(count, items.size()));
  std::ranges::partial_sort_copy(items, longest, std::greater(), &Item::frames, &Item::frames);
  return longest;
}

// Implements Recipe::filter_scored_items. `compute_identity_hash(item)` is the item's hash in the corpus's identity.
template <class Item, class ComputeHash>
void filter_items(std::vector<Item>& items, const ScoredItemFilter& should_keep, ComputeHash compute_identity_hash) {
  std::erase_if(items, [&](const Item& item) {
    return !should_keep({item.utterance.id, item.content, std::invoke(compute_identity_hash, item)});
  });
}

}  // namespace sonant
