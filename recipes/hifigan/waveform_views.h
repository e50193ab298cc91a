#pragma once

#include "core/tensor.h"

// What the discriminators are shown of waveforms [batch, samples].
namespace sonant::hifigan {

// [batch * period, samples / period, 1]: every `period`th sample, from each start. The end is mirrored to fill the
// last.
Tensor fold_period(const Tensor& waveforms, Index period);

// [batch, samples / 2 + 1]: means of four samples, two apart, with two zeros at either end.
Tensor halve_rate(const Tensor& waveforms);

}  // namespace sonant::hifigan
