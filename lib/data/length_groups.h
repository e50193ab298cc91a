#pragma once

#include <limits>
#include <vector>

#include "core/types.h"

namespace sonant {

struct GroupLimits {
  Index items = std::numeric_limits<Index>::max();
  Index padded_length = std::numeric_limits<Index>::max();  // the items times the longest; one item may exceed it
};

// Batches for inference: the places of `lengths`, longest first, in groups within the limits. An item of no length is
// in none.
std::vector<std::vector<Index>> group_by_length(const std::vector<Index>& lengths, GroupLimits limits);

}  // namespace sonant
