#pragma once

#include <span>

#include "core/types.h"

namespace sonant {

// The spectral distance in dB, after dynamic time warping, between log-mels [frames, bands] of one frame or more that
// are not standardised. It takes coefficients 1 to 13 of the bands' cosine transform, and so ignores loudness. Two
// frames lie as far apart as the root mean square difference, in dB, of their spectra smoothed to these coefficients.
double compute_mel_distance(std::span<const float> first, std::span<const float> second, Index bands,
                            double to_natural_log);

// Ranks voices; lower is better. `matched_distance` is the mel distance of free-running speech to the recordings of
// its own texts, and `mismatched_distance` that to recordings of other texts. Their ratio is about 1 for any voice that
// ignores the text, however blurred or sharp its speech is. It is divided by focus / 0.5 while `focus` is below 0.5.
double compute_voice_error(double matched_distance, double mismatched_distance, double focus);

}  // namespace sonant
