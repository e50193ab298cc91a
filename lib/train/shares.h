#pragma once

#include <span>
#include <vector>

#include "core/types.h"

namespace sonant {

// Cuts a batch, whose `lengths` come longest first, into a stretch for each process: process p takes the places from
// cuts[p] up to cuts[p + 1]. Stretches keep each item's place, and so its random draws. They are equal in number,
// unless other cuts make the largest padded stretch a tenth smaller. Only the last ones are ever empty.
std::vector<Index> cut_into_shares(std::span<const Index> lengths, Index processes);

}  // namespace sonant
