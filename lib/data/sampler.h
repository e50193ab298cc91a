#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/types.h"

namespace sonant {

// Batches of items of similar length. Each epoch has every item once, so its last batch may be short. A batch is a
// function of the seed and the step alone: the step number is the whole position in the data.
class BucketSampler {
 public:
  BucketSampler(std::vector<Index> lengths, Index batch_size, Index seed);
  ~BucketSampler();

  // The items of a step, counted from 0, longest first. Thread-safe.
  std::vector<Index> items(Index step) const;

  // The batch that needs the most memory.
  std::vector<Index> longest_items() const;

  Index steps_per_epoch() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Rounds a length up to one of a few sizes, none beyond `longest`, so that captured steps are reused. It adds at most
// an eighth, or 7.
Index bucket_length(Index length, Index longest);

// Which items are held out for validation. That depends on the seed and each item's own id, so editing a corpus moves
// no other item. Only if `share` would take none of several items, or all, is the one next in line moved across.
std::vector<bool> choose_held_out(const std::vector<std::string>& ids, Index seed, double share);

// Moves those out of `items`; `id` is a pointer to the member that names one.
template <class Item>
std::vector<Item> take_held_out(std::vector<Item>& items, std::string Item::* id, Index seed, double share) {
  std::vector<std::string> ids;
  ids.reserve(items.size());
  for (const Item& item : items) ids.push_back(item.*id);
  const std::vector<bool> is_held_out = choose_held_out(ids, seed, share);
  std::vector<Item> kept, held_out;
  for (std::size_t place = 0; place < items.size(); ++place)
    (is_held_out[place] ? held_out : kept).push_back(std::move(items[place]));
  items = std::move(kept);
  return held_out;
}

}  // namespace sonant
