#pragma once

#include "core/tape.h"
#include "ops/stft_kernels.h"

namespace sonant::hifigan {

struct FoldPeriod {
  const float* x;
  Index samples, period, frames;
  float* folded;

  SONANT_SHARED void operator()(Index i) const {
    const Index row = i / frames;
    folded[i] = x[row / period * samples + reflected(i % frames * period + row % period, samples)];
  }
};

struct FoldPeriodBackward {
  const float* dfolded;
  Index samples, period, frames;
  Sink dx;

  SONANT_SHARED void operator()(Index i) const {
    const Index sample = i % samples;
    const float* item = dfolded + i / samples * period * frames;
    const auto at = [&](Index place) { return item[place % period * frames + place / period]; };
    float total = at(sample);
    for (Index added = samples; sample + period >= samples && added < frames * period; ++added)
      total += reflected(added, samples) == sample ? at(added) : 0;
    dx.put(i, total);
  }
};

struct HalveRate {
  const float* x;
  Index samples, halved_samples;
  float* halved;

  SONANT_SHARED void operator()(Index i) const {
    const Index first = i % halved_samples * 2 - 2;
    float total = 0;
    for (Index sample = limited(first, 0, samples); sample < limited(first + 4, 0, samples); ++sample)
      total += x[i / halved_samples * samples + sample];
    halved[i] = total / 4;
  }
};

struct HalveRateBackward {
  const float* dhalved;
  Index samples, halved_samples;
  Sink dx;

  SONANT_SHARED void operator()(Index i) const {
    const Index first = i % samples / 2;
    const float* from = dhalved + i / samples * halved_samples + first;
    dx.put(i, (from[0] + (first + 1 < halved_samples ? from[1] : 0)) / 4);
  }
};

}  // namespace sonant::hifigan
