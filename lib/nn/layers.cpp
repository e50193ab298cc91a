#include "nn/layers.h"

#include <cmath>

#include "ops/elementwise.h"
#include "ops/layer_norm.h"
#include "ops/linear.h"

namespace sonant {
namespace {

const Tensor absent;

Initializer for_inputs(Index count) { return Initializer::uniform(1 / std::sqrt(static_cast<double>(count))); }

}  // namespace

Linear::Linear(const Scope& scope, Index in, Index out)
    : weight(scope.weight("weight", {out, in}, for_inputs(in))), bias(scope.weight("bias", {out}, {})) {}

Linear::Linear(const Scope& scope, Index in, Index out, double gain)
    : weight(
          scope.weight("weight", {out, in}, Initializer::uniform(gain * std::sqrt(6 / static_cast<double>(in + out))))),
      bias(absent) {}

Tensor Linear::operator()(const Tensor& x) const { return linear(x, weight, bias); }

Convolution::Convolution(const Scope& scope, Index in, Index out, Index taps, ConvolutionForm shape)
    : weight(scope.weight("weight", {out, taps, in}, for_inputs(taps * in))),
      bias(scope.weight("bias", {out}, {})),
      form(shape) {}

Sequence Convolution::operator()(const Sequence& x, Tensor* history) const {
  return convolve(x, weight, bias, form, history);
}

LayerNorm::LayerNorm(const Scope& scope, Index channels, float added_to_variance)
    : scale(scope.weight("scale", {channels}, Initializer::constant(1))),
      shift(scope.weight("shift", {channels}, {})),
      epsilon(added_to_variance) {}

Tensor LayerNorm::operator()(const Tensor& x) const { return scale_channels(layer_norm(x, epsilon), scale, shift); }

BatchNorm::BatchNorm(const Scope& scope, Index channels)
    : scale(scope.weight("scale", {channels}, Initializer::constant(1))),
      shift(scope.weight("shift", {channels}, {})),
      running_mean(scope.buffer("running_mean", {channels}, 0)),
      running_variance(scope.buffer("running_variance", {channels}, 1)) {}

Sequence BatchNorm::operator()(const Sequence& x, bool is_training) const {
  return batch_norm(x, {scale, shift, running_mean, running_variance}, is_training);
}

Lstm::Lstm(const Scope& scope, Index inputs, Index units, Index fed_back)
    : input(scope.weight("input", {4 * units, inputs}, for_inputs(units))),
      recurrent(scope.weight("recurrent", {4 * units, units + fed_back}, for_inputs(units))),
      bias(scope.weight("bias", {4 * units}, {})) {}

Sequence Lstm::operator()(const Sequence& x, const LstmOptions& options, LstmState* state) const {
  return lstm(x, weights(), options, state);
}

TwoWayLstm::TwoWayLstm(const Scope& scope, Index inputs, Index units_each_way)
    : forward(scope / "forward", inputs, units_each_way), backward(scope / "backward", inputs, units_each_way) {}

Sequence TwoWayLstm::operator()(const Sequence& x) const {
  const Tensor onward = forward(x).values;
  return x.with(join_channels(onward, backward(x, {.is_reversed = true}).values));
}

}  // namespace sonant
