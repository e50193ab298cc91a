#pragma once

#include "core/types.h"

namespace sonant {

// frames [count, size] to spectra [count, size / 2 + 1, 2] (real, imaginary). `size` is a power of two, 4 or more.
void cpu_real_fft(const float* frames, Index count, Index size, float* spectra);

// The inverse, but not divided by `size`. The imaginary parts of the first and last bin are ignored.
void cpu_inverse_real_fft(const float* spectra, Index count, Index size, float* frames);

}  // namespace sonant
