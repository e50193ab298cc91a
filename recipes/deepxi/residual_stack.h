#pragma once

#include <vector>

#include "deepxi/network.h"
#include "ops/convolution.h"

namespace sonant::deepxi {

// x + up(norm(taps(norm(down(norm(x)))))), where norm is ReLU and then a layer norm with no scale or shift.
struct BlockWeights {
  Tensor down, down_bias;  // [narrow, width]
  Tensor taps, taps_bias;  // [narrow, taps, narrow]
  Tensor up, up_bias;      // [width, narrow]
  ConvolutionForm form;
};

// x [batch, frames, width] through blocks of one size. `histories` has what each block's convolution remembers of a
// stream, and starts empty.
Sequence residual_stack(const Sequence& x, const std::vector<BlockWeights>& blocks,
                        std::vector<Tensor>* histories = nullptr);

// The two paths that it chooses from. The general one is composed of simple ops.
Sequence general_residual_stack(const Sequence& x, const std::vector<BlockWeights>& blocks,
                                std::vector<Tensor>* histories);
Sequence tuned_residual_stack(const Sequence& x, const std::vector<BlockWeights>& blocks,
                              std::vector<Tensor>* histories);

// Whether the tuned path covers these sizes. It covers all on the CPU.
bool fits_tuned_stack(Device device, Index width, Index narrow, Index taps);

}  // namespace sonant::deepxi
