#pragma once

#include <string>
#include <vector>

#include "train/reducer.h"

// The cards of a job with several processes.
namespace sonant {

// The --device of this process, which for `auto` and `cuda` is the card of its local rank. `visible` identifies the
// cards that it sees. Two processes on one card are a UsageError.
std::string choose_own_card(Cluster& cluster, const std::string& request, const std::vector<std::string>& visible);

namespace gpu {

// Their UUIDs; none without a driver.
std::vector<std::string> visible_cards();

// These throw an Error that says what is missing, and how to get it.
std::unique_ptr<Reducer> make_nccl_reducer(Cluster& cluster);
std::string nccl_version();

}  // namespace gpu
}  // namespace sonant
