#pragma once

#include "ops/product.h"

namespace sonant {

// The keys and values of a stream's earlier frames. It passes no gradient.
struct AttentionCache {
  Index capacity = 0;  // in frames; the caller sets it
  Index frames = 0;    // set it to 0 to start again
  Matrix heads;
};

// Causal attention with several heads: x [batch, frames, 3 * width] holds the queries, then the keys, then the values,
// and gives [batch, frames, width]. Padding follows the real frames, so they never see it. The weights are made for a
// few queries at a time, and again for the backward pass, so memory grows with the frames and not with their square.
Tensor causal_self_attention(const Tensor& x, Index heads, AttentionCache* cache = nullptr);

}  // namespace sonant
