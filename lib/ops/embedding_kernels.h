#pragma once

#include "core/lanes.h"
#include "ops/sequence.h"

namespace sonant {

struct Embed {
  const Id* ids;
  Positions positions;
  const float* table;
  Index features, channels;
  float* y;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    float* sums = y + row * channels;
    lanes.each(channels, [&](Index i) { sums[i] = 0; });
    if (!positions.is_real(row)) return;
    for (Index use = row * features; use < (row + 1) * features; ++use) {
      if (ids[use] < 0) continue;
      const float* entry = table + ids[use] * channels;
      lanes.each(channels, [&](Index i) { sums[i] += entry[i]; });
    }
  }
};

// A row owns the symbols that end in its bits, in one copy of the table, and adds their uses in order. So the sums need
// no atomics and never vary, and the work does not grow with the table.
struct EmbedBackward {
  const Id* ids;
  const Index* lengths;
  const float* dy;
  Index batch, frames, features, symbols, channels;
  Id owners;  // a power of two
  Index copies;
  float* dtables;  // [copies, symbols, channels], which is added to

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const auto owner = static_cast<Id>(row % owners);
    const Index copy = row / owners;
    const auto owns = [&](Index use) { return (ids[use] >= 0) & ((ids[use] & (owners - 1)) == owner); };
    for (Index item = copy; item < batch; item += copies) {
      const Index end = (item * frames + lengths[item]) * features;
      for (Index first = item * frames * features; first < end; first += Lanes::warp) {
        const Index count = end - first < Lanes::warp ? end - first : Lanes::warp;
        if (lanes.sum(count, [&](Index i) { return owns(first + i) ? 1.0F : 0.0F; }) == 0) continue;
        for (Index use = first; use < first + count; ++use) {
          if (!owns(use)) continue;
          float* sums = dtables + (copy * symbols + ids[use]) * channels;
          const float* slope = dy + use / features * channels;
          lanes.each(channels, [&](Index i) { sums[i] += slope[i]; });
        }
      }
    }
  }
};

}  // namespace sonant
