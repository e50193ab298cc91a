#pragma once

#include <span>

#include "core/types.h"

namespace sonant {

// The number of samples by which `processed` lags `clean`; negative if it leads. Delays of up to 0.5 s are found. The
// result is 0 unless the signals match clearly better at the delay than without it, so noise does not move a signal
// that is aligned, and one whose waveform is unrelated to `clean` is left as it is.
Index estimate_delay(std::span<const float> clean, std::span<const float> processed, Index sample_rate);

}  // namespace sonant
