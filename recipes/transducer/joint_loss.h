#pragma once

#include "ops/sequence.h"

namespace sonant::transducer {

// The logits of frame t after u labels are weight tanh(encoded[t] + predicted[u]) + bias.
struct JointWeights {
  Tensor weight;  // [symbols, channels]
  Tensor bias;    // a value for each symbol
};

// The sum [1] over the items of minus the log-likelihood of `labels`, from make_labels, over all their alignments to
// the frames (Graves, 2012). It takes encoded [batch, frames, channels] and predicted [batch, labels + 1, channels].
// An item with labels and no frame has an infinite loss.
//
// The joint is computed in tiles, and again for the gradient, so only a few numbers are kept of each cell (t, u).
Tensor joint_loss(const Sequence& encoded, const Tensor& predicted, const Sequence& labels, const JointWeights& joint,
                  Id blank);

}  // namespace sonant::transducer
