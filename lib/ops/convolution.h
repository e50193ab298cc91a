#pragma once

#include "ops/sequence.h"

namespace sonant {

struct ConvolutionForm {
  Index dilation = 1;
  bool is_causal = false;  // otherwise centred
  Index stride = 1;        // not together with a dilation
  Index groups = 1;
  float leak = 1;  // the input first passes a leaky ReLU with this slope, at no cost

  Index span(Index taps) const { return (taps - 1) * dilation; }
  Index frames_before(Index taps) const { return is_causal ? span(taps) : span(taps) / 2; }
};

// x [batch, frames, in], weight [out, taps, in / groups] and an optional bias [out] give [batch, frames / stride, out];
// frames and lengths are rounded up. Beyond either end of a row it sees zeros.
//
// To run a causal one over a stream, pass the same `history` with each piece, absent at first. It holds the frames
// before x, and is replaced by those before the next piece. It passes no gradient.
Sequence convolve(const Sequence& x, const Tensor& weight, const Tensor& bias, ConvolutionForm form,
                  Tensor* history = nullptr);

// The same with a bias, added to `residual`.
Sequence convolve_onto(const Tensor& residual, const Sequence& x, const Tensor& weight, const Tensor& bias,
                       ConvolutionForm form);

// x [batch, frames, in], weight [in, taps, out] and bias [out] give [batch, frames * stride, out]. Each frame spreads
// over `taps` frames, centred on its own `stride`. Of the form it takes the stride and the leak.
Sequence convolve_transposed(const Sequence& x, const Tensor& weight, const Tensor& bias, ConvolutionForm form);

}  // namespace sonant
