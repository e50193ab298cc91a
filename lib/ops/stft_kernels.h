#pragma once

#include <cmath>

#include "core/lanes.h"
#include "core/tape.h"

namespace sonant {

SONANT_SHARED float power_of(const float* spectra, Index bin) {
  return spectra[2 * bin] * spectra[2 * bin] + spectra[2 * bin + 1] * spectra[2 * bin + 1];
}

SONANT_SHARED Index limited(Index value, Index low, Index high) {
  return value < low ? low : value > high ? high : value;
}

// Mirrors as often as it takes, so that a signal may be shorter than its padding.
SONANT_SHARED Index reflected(Index sample, Index length) {
  const Index period = 2 * (length - 1);
  Index place = sample < 0 ? -sample : sample;
  if (place > period) place = period == 0 ? 0 : place % period;
  return place < length ? place : period - place;
}

struct WindowFrames {
  const float *signals, *window;
  const Index* lengths;
  Index samples, frames, window_size, fft_size, hop, lead;
  bool reflects;
  float* windowed;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index item = row / frames, start = row % frames * hop - lead;
    const Index begin = limited(-start, 0, window_size), end = limited(lengths[item] - start, begin, window_size);
    const Index first = item * samples + start;
    float* out = windowed + row * fft_size;
    lanes.each(begin, [&](Index i) { out[i] = 0; });
    lanes.each(end - begin, [&](Index i) { out[begin + i] = signals[first + begin + i] * window[begin + i]; });
    lanes.each(fft_size - end, [&](Index i) { out[end + i] = 0; });
    if (!reflects || lengths[item] == 0 || start >= lengths[item]) return;
    lanes.each(window_size - (end - begin), [&](Index outside) {
      const Index i = outside < begin ? outside : outside + end - begin;
      out[i] = signals[item * samples + reflected(start + i, lengths[item])] * window[i];
    });
  }
};

// One row makes one hop of the output, from the frames that reach it.
struct OverlapAdd {
  const float *pieces, *window;
  Index frames, window_size, fft_size, hop, samples;
  float* signals;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index hops = divide_up(samples, hop), item = row / hops, block = row % hops;
    const Index width = limited(samples - block * hop, 0, hop);
    const float scale = 1 / static_cast<float>(fft_size);
    float* out = signals + item * samples + block * hop;
    lanes.each(width, [&](Index i) { out[i] = 0; });
    for (Index frame = block < frames ? block : frames - 1; frame >= 0 && (block - frame) * hop < window_size;
         --frame) {
      const Index offset = (block - frame) * hop;
      const float* piece = pieces + (item * frames + frame) * fft_size + offset;
      lanes.each(limited(window_size - offset, 0, width),
                 [&](Index i) { out[i] += piece[i] * window[offset + i] * scale; });
    }
  }
};

// The transform and its inverse are each other's adjoints, but for these scales: the inverse counts all but the first
// and last bin twice, and divides by the size. A frame that starts after its row has ended passes nothing.
struct ScaleForAdjoint {
  const float* spectra;
  const Index* lengths;
  Index frames, fft_size, hop, lead;
  float inner_scale, edge_scale;
  float* scaled;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index first = row * (fft_size + 2);
    const float passes = row % frames * hop - lead < lengths[row / frames] ? 1 : 0;
    lanes.each(fft_size + 2, [&](Index i) {
      scaled[first + i] = spectra[first + i] * passes * (i < 2 || i >= fft_size ? edge_scale : inner_scale);
    });
  }
};

// Gives each sample the gradient of every place in the padded signal that shows it.
struct FoldEdges {
  static constexpr Index block = 256;

  const float* padded;
  const Index* lengths;
  Index samples, padded_samples, lead;
  bool reflects;
  Sink dx;

  SONANT_SHARED void operator()(Index task, Lanes lanes) const {
    const Index blocks = divide_up(samples, block), item = task / blocks, first = task % blocks * block;
    const Index length = lengths[item], last = limited(length, first, first + block);
    const float* from = padded + item * padded_samples;
    float* to = dx.data + item * samples;
    if (!dx.adds) lanes.each(limited(samples - first, 0, block), [&](Index i) { to[first + i] = 0; });
    const auto add_upright = [&](Index origin) {
      const Index begin = limited(-origin, first, last), end = limited(padded_samples - origin, begin, last);
      lanes.each(end - begin, [&](Index i) { to[begin + i] += from[origin + begin + i]; });
    };
    if (!reflects || length == 0) return add_upright(lead);
    const Index period = length == 1 ? 1 : 2 * (length - 1);
    for (Index origin = lead - round_up(lead, period); origin - length < padded_samples; origin += period) {
      add_upright(origin);
      // The first and last samples have no mirror image.
      const Index begin = limited(origin - padded_samples + 1, first == 0 ? 1 : first, samples);
      const Index end = limited(origin + 1, 0, last == length ? last - 1 : last);
      lanes.each(end - begin, [&](Index i) { to[begin + i] += from[origin - begin - i]; });
    }
  }
};

struct Magnitude {
  const float* spectra;
  float added_power;
  float* magnitudes;
  SONANT_SHARED void operator()(Index i) const { magnitudes[i] = std::sqrt(power_of(spectra, i) + added_power); }
};

struct MagnitudeBackward {
  const float *spectra, *magnitudes, *dmagnitudes;
  Sink dspectra;

  SONANT_SHARED void operator()(Index i) const {
    const float scale = dmagnitudes[i] / (magnitudes[i] + 1e-20F);
    dspectra.put(2 * i, spectra[2 * i] * scale);
    dspectra.put(2 * i + 1, spectra[2 * i + 1] * scale);
  }
};

struct ApplyGain {
  const float *spectra, *gain;
  float* result;

  SONANT_SHARED void operator()(Index i) const {
    result[2 * i] = spectra[2 * i] * gain[i];
    result[2 * i + 1] = spectra[2 * i + 1] * gain[i];
  }
};

namespace gpu {
// As cpu_real_fft and its inverse, through cuFFT.
void real_fft(const Tensor& frames, const Tensor& spectra);
void inverse_real_fft(const Tensor& spectra, const Tensor& frames);
}  // namespace gpu

}  // namespace sonant
