#pragma once

#include "ops/lstm.h"

namespace sonant::tacotron2 {

struct AttentionWeights {
  LstmWeights lstm;  // its feedback is the hidden state, then the context
  Tensor query;      // [attention, units]
  Tensor location;   // [attention, taps * 2]: one filter over each token's last weight and summed weight
  Tensor score;      // [attention]
};

// What is attended to.
struct Memory {
  Sequence values;  // [batch, tokens, channels]
  Tensor keys;      // [batch, tokens, attention]
};

// In synthesis, attention may look only this far from the token that it looked at most. The default is no limit.
struct AttentionWindow {
  Index behind = 0, ahead = 0;
};

// What is carried from one call to the next. It starts empty, is updated in place, and passes no gradient.
struct AttentionState {
  LstmState lstm;
  Tensor seen;      // each token's last weight and summed weight, between zeros for the filter to run into
  Tensor position;  // [batch]: the token looked at most
};

struct AttentionOptions {
  Dropout dropout;  // of the LSTM's hidden state
  AttentionWindow window;
};

struct Attended {
  Sequence features;  // [batch, steps, units + channels]: the hidden state, then the context
  Tensor alignment;   // [batch, steps, tokens]
};

// Tacotron 2's attention LSTM and location-sensitive attention over `fed` [batch, steps, inputs]: all of the decoder
// that feeds back under teacher forcing.
Attended attend(const Sequence& fed, const Memory& memory, const AttentionWeights& weights,
                const AttentionOptions& options = {}, AttentionState* state = nullptr);

}  // namespace sonant::tacotron2
