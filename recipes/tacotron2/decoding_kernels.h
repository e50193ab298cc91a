#pragma once

#include "core/lanes.h"

namespace sonant::tacotron2 {

// Ends a free-running step: notes what each item's decoder gave, feeds its last frame back, and counts the step.
struct EndStep {
  const float *frames, *stop_logits, *alignment;
  Index frame_values, bands, tokens;
  float *trace, *previous;
  Index* steps_done;

  SONANT_SHARED void operator()(Index item, Lanes lanes) const {
    const float* own = frames + item * frame_values;
    float* noted = trace + item * (frame_values + 1 + tokens);
    lanes.each(frame_values, [&](Index i) { noted[i] = own[i]; });
    lanes.each(tokens, [&](Index i) { noted[frame_values + 1 + i] = alignment[item * tokens + i]; });
    lanes.each(bands, [&](Index i) { previous[item * bands + i] = own[frame_values - bands + i]; });
    lanes.once([&] {
      noted[frame_values] = stop_logits[item];
      if (item == 0) ++*steps_done;
    });
  }
};

}  // namespace sonant::tacotron2
