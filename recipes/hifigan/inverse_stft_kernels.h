#pragma once

#include <numbers>

#include "core/fast_math.h"
#include "core/tape.h"

namespace sonant::hifigan {

inline constexpr float highest_log_magnitude = 6;

// Branch-free, as those of core/fast_math.h are.
SONANT_SHARED float sine_of_turns(float turns) {
  const float rest = turns - ((turns + 12582912.0F) - 12582912.0F), size = std::fabs(rest);
  const float x = std::copysign(size < 0.25F ? size : 0.5F - size, rest) * 2 * std::numbers::pi_v<float>, q = x * x;
  return x * (1 - q * (1 / 6.0F - q * (1 / 120.0F - q * (1 / 5040.0F - q * (1 / 362880.0F - q * (1 / 39916800.0F))))));
}

// Hann's, over the middles of the samples.
struct FillWindow {
  Index size;
  float* window;

  SONANT_SHARED void operator()(Index i) const {
    const float sine = sine_of_turns((static_cast<float>(i) + 0.5F) / static_cast<float>(2 * size));
    window[i] = sine * sine;
  }
};

struct FromPolar {
  const float* x;
  Index bins;
  float* spectra;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index first = 2 * row * bins;
    lanes.each(bins, [&](Index bin) {
      const float magnitude = fast::exp(fast::at_most(x[first + bin], highest_log_magnitude));
      const float turns = x[first + bins + bin] * (std::numbers::inv_pi_v<float> / 2);
      spectra[first + 2 * bin] = magnitude * sine_of_turns(turns + 0.25F);
      spectra[first + 2 * bin + 1] = magnitude * sine_of_turns(turns);
    });
  }
};

// A magnitude that is held at the limit keeps its gradient, so that it can come down.
struct FromPolarBackward {
  const float *spectra, *dspectra;
  Index bins;
  Sink dx;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index first = 2 * row * bins;
    lanes.each(bins, [&](Index bin) {
      const Index real = first + 2 * bin, imaginary = real + 1;
      dx.put(first + bin, dspectra[real] * spectra[real] + dspectra[imaginary] * spectra[imaginary]);
      dx.put(first + bins + bin, dspectra[imaginary] * spectra[real] - dspectra[real] * spectra[imaginary]);
    });
  }
};

}  // namespace sonant::hifigan
