#pragma once

#include "ops/lstm.h"

namespace sonant {

// An LSTM over a sequence, one step at a time, for ops that put more than the cell inside the loop. The inputs' product
// comes before the loop and every weight gradient after it, so a step is one product and one kernel either way.
class LstmPass {
 public:
  LstmPass(const Sequence& x, const LstmWeights& weights, const LstmOptions& options, LstmState* state);

  Index frames() const { return frames_; }
  Index frame_at(Index step) const { return options_.is_reversed ? frames_ - 1 - step : step; }

  // Writes the hidden state to the first channels of output [batch, frames, channels], and of feedback_after(step). The
  // caller fills any further channels of that.
  void forward(Index step, const Tensor& output) const;
  Matrix feedback_after(Index step) const;

  // Once the forward steps are done, lets go of what only they need.
  void end_forward() { forward_weights_ = {}; }

  void begin_backward();
  // The gradient of feedback_after(step), when the steps after it have been taken. The caller may add to it.
  const Tensor& feedback_gradient() const { return dfeedback_; }
  void backward(Index step, const Tensor& doutput) const;
  // Puts the gradients of x and of the weights.
  void end_backward() const;

 private:
  Tensor lengths_;
  LstmWeights weights_;
  LstmOptions options_;
  Index batch_, frames_, units_;
  Gradient dx_;
  Matrix input_;
  Matrix feedbacks_;  // [batch * frames, recurrent's columns]: what each frame is fed
  Tensor gates_, cells_;
  Tensor first_cell_;
  LstmState last_;
  Matrix forward_weights_, backward_weights_, dgates_;
  Tensor dfeedback_, dcell_;
};

}  // namespace sonant
