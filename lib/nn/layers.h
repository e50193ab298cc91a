#pragma once

#include "nn/parameters.h"
#include "ops/batch_norm.h"
#include "ops/convolution.h"
#include "ops/lstm.h"

// Weights start uniform within 1 / sqrt(inputs), and biases at zero.
namespace sonant {

struct Linear {
  Linear(const Scope& scope, Index in, Index out);
  // With no bias, and Glorot's first weights times `gain`.
  Linear(const Scope& scope, Index in, Index out, double gain);
  Tensor operator()(const Tensor& x) const;

  const Tensor& weight;  // [out, in]
  const Tensor& bias;    // may be absent
};

struct Convolution {
  Convolution(const Scope& scope, Index in, Index out, Index taps, ConvolutionForm shape);
  Sequence operator()(const Sequence& x, Tensor* history = nullptr) const;

  const Tensor& weight;  // [out, taps, in]
  const Tensor& bias;
  ConvolutionForm form;
};

struct LayerNorm {
  LayerNorm(const Scope& scope, Index channels, float added_to_variance);
  Tensor operator()(const Tensor& x) const;

  const Tensor &scale, &shift;
  float epsilon;
};

struct BatchNorm {
  BatchNorm(const Scope& scope, Index channels);
  Sequence operator()(const Sequence& x, bool is_training) const;

  const Tensor &scale, &shift, &running_mean, &running_variance;
};

struct Lstm {
  // `fed_back` counts the channels that recur besides the hidden state.
  Lstm(const Scope& scope, Index inputs, Index units, Index fed_back = 0);
  LstmWeights weights() const { return {input, recurrent, bias}; }
  Sequence operator()(const Sequence& x, const LstmOptions& options = {}, LstmState* state = nullptr) const;

  const Tensor &input, &recurrent, &bias;
};

// The outputs of an LSTM each way, side by side.
struct TwoWayLstm {
  TwoWayLstm(const Scope& scope, Index inputs, Index units_each_way);
  Sequence operator()(const Sequence& x) const;

  Lstm forward, backward;
};

}  // namespace sonant
