#pragma once

#include <cmath>

#include "ops/stft_kernels.h"

namespace sonant::deepxi {

// The RMS magnitudes of frames [batch, history + frames]. In a stream, `history` frames precede the current chunk.
struct FrameAmplitudes {
  float* values;
  Index history, frames;

  SONANT_SHARED Index get_available_count(Index row) const { return history + row % frames + 1; }
  SONANT_SHARED float* get_address(Index row) const { return values + row + (row / frames + 1) * history; }
};

struct MeasureAmplitudes {
  const float* spectra;
  Index bins;
  FrameAmplitudes amplitudes;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const float* frame = spectra + 2 * bins * row;
    const float energy = lanes.sum(2 * bins, [&](Index i) { return frame[i] * frame[i]; });
    lanes.once([&] { *amplitudes.get_address(row) = std::sqrt(energy / static_cast<float>(bins)); });
  }
};

// The level is the mean of the recent frames' amplitudes, each weighted by itself. Silent frames thus have no weight,
// without a threshold that would depend on the scale.
struct NormalizeMagnitudes {
  static constexpr float min_energy = 1e-30F;  // Below this, all the recent frames are silent.

  const float* spectra;
  Index bins, level_frames;
  FrameAmplitudes amplitudes;
  float* features;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index count = limited(amplitudes.get_available_count(row), 0, level_frames);
    const float* window = amplitudes.get_address(row) + 1 - count;
    const float total = lanes.sum(count, [&](Index i) { return window[i]; });
    const float energy = lanes.sum(count, [&](Index i) { return window[i] * window[i]; });
    const float inverse_level = energy > min_energy ? total / energy : 0;
    lanes.each(bins, [&](Index i) {
      features[row * bins + i] = std::sqrt(power_of(spectra, row * bins + i)) * inverse_level;
    });
  }
};

struct FilterSpectra {
  const float *spectra, *gains;
  Index frames, bins;
  float* filtered;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const float* gain = gains + row / frames * bins;
    const Index first = 2 * bins * row;
    lanes.each(bins, [&](Index i) {
      filtered[first + 2 * i] = spectra[first + 2 * i] * gain[i];
      filtered[first + 2 * i + 1] = spectra[first + 2 * i + 1] * gain[i];
    });
  }
};

}  // namespace sonant::deepxi
