#pragma once

#include <memory>

#include "ops/convolution_kernels.h"
#include "ops/product.h"

namespace sonant {

// Any convolution, as one plain one for each group of a packed input.
struct ConvolutionPlan : ConvolutionSizes {
  Packing input;
  Index input_frames;
  Tensor weight;  // [groups * out, filter]

  Index groups() const { return input.groups; }
  // Folding rounds it up to taps * in, as if with zeros.
  Index filter() const { return weight.columns(); }
  Packing outputs_in(Index rows, Index before = 0) const { return {groups(), 1, before, rows}; }
};

struct PackedResult {
  Tensor values;
  Packing packing;
};

// The three passes. `x` is packed as the plan says, and `dy` as `gradient_packing` does.
class ConvolutionPasses {
 public:
  virtual ~ConvolutionPasses() = default;

  virtual Packing gradient_packing() const = 0;
  virtual PackedResult forward(const Matrix& x) const = 0;
  virtual PackedResult input_gradient(const Matrix& dy) const = 0;
  virtual void weight_gradient(const Matrix& dy, const Matrix& x, Sink dweight) const = 0;
};

std::shared_ptr<const ConvolutionPasses> cpu_passes(const ConvolutionPlan& plan);
// For a card, or its rehearsal.
std::shared_ptr<const ConvolutionPasses> library_passes(const ConvolutionPlan& plan);

}  // namespace sonant
