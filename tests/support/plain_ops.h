#pragma once

#include <utility>
#include <vector>

#include "ops/lstm.h"

// Slow and simple ops for the CPU, with gradients, from which the plain twins of fused ops are composed.
namespace sonant::test {

// result[i] = x[sources[i]], or zero where that is -1.
Tensor gather(const Tensor& x, const std::vector<Index>& sources, Shape shape);

Tensor times(const Tensor& a, const Tensor& b);

// Over the first lengths[item] values of x [batch, 1, values]; the rest are zero.
Tensor softmax(const Tensor& x, const Tensor& lengths);

// Between [batch, frames, channels] and its frames [batch, 1, channels].
Tensor frame_of(const Tensor& x, Index frame);
Tensor stack_frames(const std::vector<Tensor>& frames);

// A frame [batch, 1, channels], with zeros for the items that it lies beyond.
Tensor real_at(const Tensor& x, const Tensor& lengths, Index frame);

// The next hidden state and cell.
std::pair<Tensor, Tensor> plain_lstm_cell(const Tensor& x, const Tensor& feedback, const Tensor& cell,
                                          const LstmWeights& weights, Dropout dropout, Index frame);

}  // namespace sonant::test
