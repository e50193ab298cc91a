#pragma once

#include "nn/parameters.h"
#include "ops/convolution.h"

namespace sonant::hifigan {

inline constexpr float leak = 0.1F;

enum class Norm { weight, spectral };

struct FilterShape {
  Index in, out, taps;
  ConvolutionForm form;
  bool is_transposed = false;
  Norm norm = Norm::weight;
  float gain = 1;  // of its input; only under weight norm
};

// A convolution whose weight is normalised before use: once, while a FixedWeights lives.
class NormedConvolution {
 public:
  NormedConvolution(const Scope& scope, const FilterShape& shape);

  Sequence operator()(const Sequence& x) const;
  Sequence onto(const Tensor& residual, const Sequence& x) const;

  // How many frames to either side an output depends on; for a transposed one, frames of its output.
  Index reach() const { return shape_.form.span(shape_.taps) / 2; }

 private:
  Tensor weight() const;

  FilterShape shape_;
  const Tensor& direction_;  // [out, taps, in / groups], or [in, taps, out] if transposed
  const Tensor& scale_;      // its rows' lengths, or the estimate of its left singular vector
  const Tensor& bias_;
};

}  // namespace sonant::hifigan
