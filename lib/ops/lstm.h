#pragma once

#include "ops/dropout.h"
#include "ops/product.h"
#include "ops/sequence.h"

namespace sonant {

// Gates are in the order input, forget, candidate, output.
struct LstmWeights {
  Tensor input;      // [4 * units, inputs]
  Tensor recurrent;  // [4 * units, units], or wider where more than the hidden state is fed back
  Tensor bias;       // [4 * units]

  Index units() const { return bias.count() / 4; }
};

// What is carried between the pieces of a stream. It starts empty, is updated in place, and passes no gradient.
struct LstmState {
  Matrix feedback;  // [batch, recurrent's columns]
  Tensor cell;      // [batch, units]
};

struct LstmOptions {
  bool is_reversed = false;  // each row from its own last frame
  Dropout dropout;           // of the hidden state; the dropped state is what recurs
};

// x [batch, frames, inputs] to [batch, frames, units].
Sequence lstm(const Sequence& x, const LstmWeights& weights, const LstmOptions& options = {},
              LstmState* state = nullptr);

}  // namespace sonant
