#pragma once

#include "train/step.h"

// So that memory runs out before step 1, or never. Each throws an Error that says what would fit.
namespace sonant {

// For a model that is built, but not yet on `device`.
void expect_room_for_model(const Parameters& parameters, Device device, const Cluster& cluster);

// Tries this process's share of the batch that needs the most memory.
void expect_room_for_batch(const Recipe& recipe, StepRunner& runner, std::span<const Index> longest_items,
                           Cluster& cluster);

// Calls Recipe::try_validation on rank 0, while the other ranks wait.
void check_validation_memory(const Recipe& recipe, Cluster& cluster);

}  // namespace sonant
