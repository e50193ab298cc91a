#pragma once

#include "core/fast_math.h"
#include "core/lanes.h"
#include "core/tape.h"
#include "ops/mel.h"

namespace sonant {

// A Filterbank, as kernels see it.
struct Bands {
  const float* weights;
  const Index* runs;
  Index count, bins;

  SONANT_SHARED float sum(Index band, const float* magnitudes, Lanes lanes) const {
    const Index first = runs[2 * band];
    const float *weight = weights + band * bins + first, *magnitude = magnitudes + first;
    return lanes.sum(runs[2 * band + 1] - first, [&](Index i) { return weight[i] * magnitude[i]; });
  }

  // The transpose of `sum`.
  SONANT_SHARED void spread(Index band, float value, float* totals, Lanes lanes) const {
    const Index first = runs[2 * band];
    const float* weight = weights + band * bins + first;
    lanes.each(runs[2 * band + 1] - first, [&](Index i) { totals[first + i] += weight[i] * value; });
  }
};

struct LogBands {
  const float* magnitudes;
  Bands bands;
  float floor, log_scale;
  float* mels;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    float* mel = mels + row * bands.count;
    for (Index band = 0; band < bands.count; ++band) {
      const float total = bands.sum(band, magnitudes + row * bands.bins, lanes);
      lanes.once([&] { mel[band] = total; });
    }
    lanes.each(bands.count, [&](Index band) { mel[band] = log_scale * fast::log(fast::at_least(mel[band], floor)); });
  }
};

struct LogBandsBackward {
  const float *magnitudes, *dmels;
  Bands bands;
  float floor, log_scale;
  float* dmagnitudes;  // added to

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    for (Index band = 0; band < bands.count; ++band) {
      const float total = bands.sum(band, magnitudes + row * bands.bins, lanes);
      if (total > floor)
        bands.spread(band, log_scale * dmels[row * bands.count + band] / total, dmagnitudes + row * bands.bins, lanes);
    }
  }
};

struct CountMelFrames {
  const Index* samples;
  FrameCount frames_for;
  Index* frames;
  SONANT_SHARED void operator()(Index row) const { frames[row] = frames_for(samples[row]); }
};

// A bin's gain is the weighted mean of what its bands fall short by.
struct BandGains {
  const float *magnitudes, *targets, *inverse_coverage;
  Bands bands;
  float* gains;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    constexpr float faintest = 1e-15F;  // keeps the gain of an empty band finite
    float* gain = gains + row * bands.bins;
    lanes.each(bands.bins, [&](Index bin) { gain[bin] = 0; });
    for (Index band = 0; band < bands.count; ++band) {
      const float total = fast::at_least(bands.sum(band, magnitudes + row * bands.bins, lanes), faintest);
      bands.spread(band, targets[row * bands.count + band] / total, gain, lanes);
    }
    lanes.each(bands.bins, [&](Index bin) { gain[bin] *= inverse_coverage[bin]; });
  }
};

struct AdvanceEstimate {
  const float *sums, *inverse_envelope;
  float momentum;
  float *estimate, *ahead;

  SONANT_SHARED void operator()(Index i) const {
    const float sample = sums[i] * inverse_envelope[i];
    ahead[i] = sample + momentum * (sample - estimate[i]);
    estimate[i] = sample;
  }
};

}  // namespace sonant
