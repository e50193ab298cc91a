#pragma once

#include <span>

#include "ops/sequence.h"

// Connectionist temporal classification (Graves and others, 2006).
namespace sonant {

// The fewest frames that can spell `labels`: one for each, and one for a blank between two that are equal.
Index ctc_frames_needed(std::span<const Id> labels);

// The sum [1] over the items of minus the log-likelihood of `labels`, from make_labels, given logits [batch, frames,
// symbols]. An item with too few frames adds nothing, and gets no gradient.
Tensor ctc_loss(const Sequence& logits, const Sequence& labels, Id blank);

}  // namespace sonant
