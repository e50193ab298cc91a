#pragma once

#include "core/types.h"

namespace sonant {

// An element is one beam of one item.
struct GatherTree {
  const Id *ids, *parents;
  const Index* lengths;
  Index steps, width;
  Id end;
  Id* paths;
  Index* faults;  // [batch, width]: the first cell of a beam's column whose parent is no beam, or the number of cells
  Index cells;

  SONANT_SHARED bool is_beam(Index parent) const { return parent >= 0 && parent < width; }

  SONANT_SHARED void operator()(Index element) const {
    const Index item = element / width, beam = element % width, length = lengths[item] < steps ? lengths[item] : steps;
    const auto at = [&](Index step, Index column) { return (item * steps + step) * width + column; };
    Index fault = cells, first_end = length;
    for (Index step = length - 1, ancestor = beam; step >= 0; --step) {
      if (!is_beam(parents[at(step, beam)])) fault = at(step, beam);
      const Id id = ids[at(step, ancestor)], parent = parents[at(step, ancestor)];
      paths[at(step, beam)] = id;
      if (id == end) first_end = step;
      if (is_beam(parent)) ancestor = parent;
    }
    for (Index step = first_end < 0 ? 0 : first_end; step < steps; ++step) paths[at(step, beam)] = end;
    faults[element] = fault;
  }
};

}  // namespace sonant
