#include "train/memory_checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "core/host_memory.h"
#include "core/memory_pool.h"
#include "core/wording.h"

namespace sonant {
namespace {

// Copies of the weights on the host: in a step on the CPU, with their gradient and Adam's two moments; and while a
// checkpoint and a best model are being written.
constexpr Index copies_in_step = 4, copies_being_saved = 4;

Index weight_bytes(const Parameters& parameters) { return parameters.weight_count() * Index{sizeof(float)}; }

// A tenth is left for what the pool does not hold, and for batches that fit less snugly into it.
Index compute_pool_budget(const Parameters& parameters, Index process_count) {
  return available_host_bytes(process_count) / 10 * 9 - copies_being_saved * weight_bytes(parameters);
}

// Returns whether `trial` completes while the pool may grow by `max_bytes`.
bool fits_in_memory(Index max_bytes, const std::function<void()>& trial) try {
  release_idle_host_memory();  // so that every trial starts as a new run would
  const HostMemoryLimit limit(max_bytes);
  trial();
  return true;
} catch (const OutOfMemory&) {
  return false;
} catch (const std::bad_alloc&) {
  return false;
}

bool fits(const Recipe& recipe, StepRunner& runner, std::span<const Index> items, Index room) {
  constexpr Index steps_fetched_ahead = 4;
  return fits_in_memory(room, [&] {
    const Step step = make_trial_step(recipe, items);
    std::vector<Tensor> other_parts;
    for (Index part = 1; part < (steps_fetched_ahead + 1) * recipe.train.accumulate; ++part) {
      for (const Tensor& tensor : step.parts.front().tensors) other_parts.push_back(empty_like(tensor));
    }
    runner.try_out(step);
  });
}

}  // namespace

void expect_room_for_model(const Parameters& parameters, Device device, const Cluster& cluster) {
  const Index needed = weight_bytes(parameters) * (copies_being_saved + (device.is_cuda() ? 0 : copies_in_step));
  const Index available = available_host_bytes(cluster.local_size);
  if (needed >> 20 <= available >> 20) return;
  throw Error(fmt::format(
      "out of memory: training {} takes {} MiB, and {} MiB are available; use a smaller model, or allow more memory",
      counted(parameters.weight_count(), "parameter"), with_commas(needed >> 20), with_commas(available >> 20)));
}

void expect_room_for_batch(const Recipe& recipe, StepRunner& runner, std::span<const Index> longest_items,
                           Cluster& cluster) {
  const Index share = divide_up(recipe.train.batch_size, cluster.size);
  const Index wanted =
      std::min(divide_up(std::ssize(longest_items), cluster.size), divide_up(share, recipe.train.accumulate));
  release_idle_host_memory();
  cluster.wait_for_all();  // by now every model is in memory
  const Index room = compute_pool_budget(recipe.parameters, cluster.local_size);
  if (fits(recipe, runner, longest_items.first(wanted), room)) return;
  if (!fits(recipe, runner, longest_items.first(1), room))
    throw Error("out of memory with a single item; use a smaller model, limit the items' length, or allow more memory");

  // The advice must hold next time too, when a little less may be free.
  constexpr Index spare_bytes = Index{64} << 20;
  Index fitting = 1;
  for (Index too_many = wanted; too_many - fitting > 1;) {
    const Index middle = (fitting + too_many) / 2;
    (fits(recipe, runner, longest_items.first(middle), room - spare_bytes) ? fitting : too_many) = middle;
  }
  fitting -= fitting / 10;
  throw Error(fmt::format(
      "out of memory, but {} at once fit: set train.batch_size={}, or keep the batch with train.accumulate={}", fitting,
      fitting * cluster.size, divide_up(share, fitting)));
}

void check_validation_memory(const Recipe& recipe, Cluster& cluster) {
  cluster.in_first_alone([&] {
    release_idle_host_memory();
    const bool has_enough_memory = fits_in_memory(compute_pool_budget(recipe.parameters, 1), [&] {
      const ScratchScope scratch;
      recipe.try_validation();
    });
    if (has_enough_memory) return;
    throw Error(
        "out of memory while validating the longest validation items; remove or split them, lower OMP_NUM_THREADS, or "
        "allow more memory");
  });
}

}  // namespace sonant
