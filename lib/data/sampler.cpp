#include "data/sampler.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <mutex>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "core/random.h"
#include "io/hash.h"

namespace sonant {
namespace {

// Sorting within pools of this many batches leaves about 2% of padding.
constexpr Index batches_per_pool = 64;

struct Epoch {
  Index number = -1;
  std::vector<std::vector<Index>> batches;
};

}  // namespace

struct BucketSampler::State {
  std::vector<Index> lengths;
  Index batch_size;
  Random random;
  std::mutex mutex;
  std::array<Epoch, 2> recent;  // prefetching threads straddle the end of an epoch

  std::vector<Index> all_items() const {
    std::vector<Index> items(lengths.size());
    std::iota(items.begin(), items.end(), 0);
    return items;
  }

  void sort_longest_first(std::vector<Index>::iterator begin, std::vector<Index>::iterator end) const {
    std::stable_sort(begin, end, [&](Index left, Index right) { return lengths[left] > lengths[right]; });
  }

  Epoch plan(Index number) const {
    Random draws = random.fork(number);
    std::vector<Index> order = all_items();
    draws.shuffle(order);
    const auto start_of = [&](Index batch) { return order.begin() + batch * batch_size; };

    // A single pool would give the same batches in every epoch.
    const Index full = std::ssize(order) / batch_size, pools = std::max<Index>(2, divide_up(full, batches_per_pool));
    for (Index pool = 0; pool < pools; ++pool) {
      sort_longest_first(start_of(full * pool / pools), start_of(full * (pool + 1) / pools));
    }
    Epoch epoch{number};
    for (Index batch = 0; batch < full; ++batch) epoch.batches.emplace_back(start_of(batch), start_of(batch + 1));
    draws.shuffle(epoch.batches);

    // The items of a short batch weigh more, so they are drawn without regard to length.
    sort_longest_first(start_of(full), order.end());
    if (start_of(full) != order.end()) epoch.batches.emplace_back(start_of(full), order.end());
    return epoch;
  }
};

BucketSampler::BucketSampler(std::vector<Index> lengths, Index batch_size, Index seed)
    : state_(new State{std::move(lengths), batch_size, Random(seed).fork("batches")}) {
  if (state_->lengths.empty() || batch_size < 1) {
    throw Error(fmt::format("cannot make batches of {} from {} items: both must be at least 1", batch_size,
                            state_->lengths.size()));
  }
}

BucketSampler::~BucketSampler() = default;

std::vector<Index> BucketSampler::items(Index step) const {
  const Index number = step / steps_per_epoch();
  const std::lock_guard lock(state_->mutex);
  Epoch& epoch = state_->recent.at(number % 2);
  if (epoch.number != number) epoch = state_->plan(number);
  return epoch.batches.at(step % steps_per_epoch());
}

std::vector<Index> BucketSampler::longest_items() const {
  std::vector<Index> order = state_->all_items();
  state_->sort_longest_first(order.begin(), order.end());
  order.resize(std::min(state_->batch_size, std::ssize(order)));
  return order;
}

Index BucketSampler::steps_per_epoch() const { return divide_up(std::ssize(state_->lengths), state_->batch_size); }

Index bucket_length(Index length, Index longest) {
  const auto eighth = static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(length)) / 8);
  return std::min(round_up(length, std::max<Index>(eighth, 8)), std::max(longest, length));
}

std::vector<bool> choose_held_out(const std::vector<std::string>& ids, Index seed, double share) {
  std::vector<bool> is_held_out(ids.size());
  if (ids.size() < 2) return is_held_out;
  std::vector<double> draws;
  draws.reserve(ids.size());
  for (const std::string& id : ids)
    draws.push_back(Random(seed).fork("held out").fork(static_cast<Index>(hash_bytes(id))).uniform());
  for (std::size_t item = 0; item < ids.size(); ++item) is_held_out[item] = draws[item] < share;
  const auto [first_in_line, last_in_line] = std::ranges::minmax_element(draws);
  is_held_out[first_in_line - draws.begin()] = true;
  is_held_out[last_in_line - draws.begin()] = false;
  return is_held_out;
}

}  // namespace sonant
