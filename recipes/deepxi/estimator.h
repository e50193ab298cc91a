#pragma once

#include <vector>

#include "deepxi/model.h"

namespace sonant::deepxi {

// Consecutive frames of one channel; both are absent if there are none.
struct Frames {
  Tensor noisy;   // [1, frames, bins, 2]
  Tensor values;  // [1, frames, bins]
};

// Runs the network over a channel of any length in bounded memory. A causal one carries its state from piece to piece.
// Any other sees overlapping windows, which lie at the same frames however the input is cut.
class Estimator {
 public:
  static constexpr Index kept_frames = 2048;      // of each window, between its margins
  static constexpr Index unbounded_margin = 512;  // for a network whose context has no bound

  explicit Estimator(const Model& model);

  // The frames that can be finished now, with their a priori SNR in dB. `noisy` may be absent.
  Frames push(const Tensor& noisy, bool last);

 private:
  Frames push_to_windows(const Tensor& noisy, bool last);

  const Model& model_;
  StreamState state_;
  Index margin_;
  std::vector<float> pending_;  // spectra, from the start of the next window
  Index finished_ = 0;          // of those frames
};

}  // namespace sonant::deepxi
