#pragma once

#include "core/tensor.h"

// The network's input, from spectra [batch, frames, bins, 2]. These ops record no gradient.
namespace sonant::deepxi {

// A frame's level is measured over this many frames, ending with the frame itself. Trained models depend on the value.
inline constexpr Index level_frames = 64;

// Magnitudes [batch, frames, bins], relative to each frame's level. They are causal, and do not change when
// the spectra are scaled. For a stream, which has one row, `history` starts absent and carries the state between
// chunks.
Tensor compute_normalized_input(const Tensor& spectra, Tensor* history);

// Multiplies every frame of a row by that row's amplitude `gains` [batch, bins].
Tensor filter_spectra(const Tensor& spectra, const Tensor& gains);

}  // namespace sonant::deepxi
