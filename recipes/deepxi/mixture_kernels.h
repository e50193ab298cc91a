#pragma once

#include "core/fast_math.h"
#include "ops/stft_kernels.h"

namespace sonant::deepxi {

// Signals [batch, samples] as the rows of a kernel: each is a stretch of one signal.
struct Stretches {
  static constexpr Index size = 512;

  Index samples;

  SONANT_SHARED Index item(Index row) const { return row / divide_up(samples, size); }
  SONANT_SHARED Index start(Index row) const { return row % divide_up(samples, size) * size; }
  SONANT_SHARED Index first(Index row) const { return item(row) * samples + start(row); }
  SONANT_SHARED Index count(Index row) const { return limited(samples - start(row), 0, size); }
};

// Silent noise stays silent, and a wanted energy of nothing leaves the noise as it is.
SONANT_SHARED float gain_to_energy(float wanted, float energy) {
  return energy > 1e-20F && wanted > 0 ? std::sqrt(wanted / energy) : 1;
}

struct NoiseGain {
  const float *speech_energy, *noise_energy, *snr;
  float* gain;

  SONANT_SHARED void operator()(Index row) const {
    const float wanted = fast::is_finite(snr[row]) ? speech_energy[row] * fast::exp(snr[row] * -0.230258509F) : 0;
    gain[row] = gain_to_energy(wanted, noise_energy[row]);
  }
};

struct AddNoise {
  const float *speech, *noise, *gain;
  Stretches stretches;
  float* noisy;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index first = stretches.first(row);
    const float scale = gain[stretches.item(row)];
    lanes.each(stretches.count(row), [&](Index i) { noisy[first + i] = speech[first + i] + scale * noise[first + i]; });
  }
};

struct SumNoises {
  const float *first_noise, *more, *first_energy, *energies, *powers;
  Index noises;
  Stretches stretches;
  float* total;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index item = stretches.item(row), first = stretches.first(row), count = stretches.count(row);
    lanes.each(count, [&](Index i) { total[first + i] = first_noise[first + i]; });
    for (Index place = item * noises; place < (item + 1) * noises; ++place) {
      const float scale = gain_to_energy(first_energy[item] * powers[place], energies[place]);
      const float* noise = more + place * stretches.samples + stretches.start(row);
      lanes.each(count, [&](Index i) { total[first + i] += scale * noise[i]; });
    }
  }
};

struct ScaleRows {
  const float *signals, *scales;
  Index stride;
  Stretches stretches;
  float* result;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index item = stretches.item(row), first = stretches.first(row);
    const float* signal = signals + item * stride + stretches.start(row);
    const float scale = scales != nullptr ? scales[item] : 1;
    lanes.each(stretches.count(row), [&](Index i) { result[first + i] = scale * signal[i]; });
  }
};

struct FillWithOnes {
  float* values;
  SONANT_SHARED void operator()(Index i) const { values[i] = 1; }
};

// One row is the spectrum of one block of one signal.
struct ConvolveBlocks {
  const float *signals, *responses;
  Index blocks, parts, bins;
  float* result;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    float* out = result + 2 * bins * row;
    lanes.each(2 * bins, [&](Index i) { out[i] = 0; });
    for (Index part = 0; part < parts && part <= row % blocks; ++part) {
      const float *x = signals + 2 * bins * (row - part), *h = responses + 2 * bins * (row / blocks * parts + part);
      lanes.each(bins, [&](Index i) {
        out[2 * i] += x[2 * i] * h[2 * i] - x[2 * i + 1] * h[2 * i + 1];
        out[2 * i + 1] += x[2 * i] * h[2 * i + 1] + x[2 * i + 1] * h[2 * i];
      });
    }
  }
};

}  // namespace sonant::deepxi
