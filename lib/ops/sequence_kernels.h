#pragma once

#include "core/lanes.h"
#include "core/tape.h"
#include "ops/sequence.h"

namespace sonant {

struct FillLengths {
  Index length;
  Index* lengths;
  SONANT_SHARED void operator()(Index item) const { lengths[item] = length; }
};

struct KeepRealFrames {
  const float* x;
  Positions positions;
  Index width;
  Sink y;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const bool is_real = positions.is_real(row);
    lanes.each(width, [&](Index i) {
      const float value = x[row * width + i];
      y.put(row * width + i, is_real ? value : 0);
    });
  }
};

}  // namespace sonant
