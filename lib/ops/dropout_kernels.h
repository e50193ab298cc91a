#pragma once

#include "core/lanes.h"
#include "core/tape.h"
#include "ops/dropout.h"

namespace sonant {

struct Drop {
  const float* x;
  Dropout dropout;
  Index frames, channels;
  Sink y;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const FrameMask mask = dropout.mask(row / frames, row % frames);
    put_row(lanes, channels, y + row * channels, [&](Index i) { return x[row * channels + i] * mask(i); });
  }
};

}  // namespace sonant
