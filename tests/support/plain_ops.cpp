#include "support/plain_ops.h"

#include <cmath>
#include <set>

#include "ops/elementwise.h"
#include "ops/linear.h"

namespace sonant::test {

Tensor gather(const Tensor& x, const std::vector<Index>& sources, Shape shape) {
  Tensor y = Tensor::empty(std::move(shape), cpu);
  for (std::size_t i = 0; i < sources.size(); ++i) y.data()[i] = sources[i] < 0 ? 0 : x.data()[sources[i]];
  if (!tracked(x)) return y;
  record(y, [=](const Tensor& dy) {
    float* dx = Gradient(x).zeroed().data();
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (sources[i] >= 0) dx[sources[i]] += dy.data()[i];
    }
  });
  return y;
}

Tensor times(const Tensor& a, const Tensor& b) {
  Tensor y = empty_like(a);
  for (Index i = 0; i < y.count(); ++i) y.data()[i] = a.data()[i] * b.data()[i];
  if (!tracked(a, b)) return y;
  record(y, [=](const Tensor& dy) {
    accumulate(Gradient(a), times(dy, b));
    accumulate(Gradient(b), times(dy, a));
  });
  return y;
}

Tensor softmax(const Tensor& x, const Tensor& lengths) {
  const Index size = x.columns();
  Tensor y = Tensor::zeros(x.shape(), cpu);
  for (Index item = 0; item < x.rows(); ++item) {
    const Index first = item * size, end = first + lengths.data<Index>()[item];
    double total = 0;
    for (Index i = first; i < end; ++i) total += std::exp(x.data()[i]);
    for (Index i = first; i < end; ++i) y.data()[i] = static_cast<float>(std::exp(x.data()[i]) / total);
  }
  if (!tracked(x)) return y;
  record(y, [=](const Tensor& dy) {
    float* dx = Gradient(x).zeroed().data();
    for (Index i = 0; i < x.count(); ++i) {
      for (Index j = i / size * size; j < (i / size + 1) * size; ++j)
        dx[j] += dy.data()[i] * y.data()[i] * ((i == j ? 1.0F : 0.0F) - y.data()[j]);
    }
  });
  return y;
}

Tensor frame_of(const Tensor& x, Index frame) {
  return take_channels(x.reshaped({x.size(0), 1, x.size(1) * x.columns()}), frame * x.columns(), x.columns());
}

Tensor stack_frames(const std::vector<Tensor>& frames) {
  Tensor joined = frames[0];
  for (std::size_t frame = 1; frame < frames.size(); ++frame) joined = join_channels(joined, frames[frame]);
  return joined.reshaped({joined.size(0), std::ssize(frames), frames[0].columns()});
}

Tensor real_at(const Tensor& x, const Tensor& lengths, Index frame) {
  std::vector<Index> is_real = lengths.values<Index>();
  for (Index& length : is_real) length = frame < length ? 1 : 0;
  return mask_padding({x, Tensor::from(is_real, cpu)}).values;
}

std::pair<Tensor, Tensor> plain_lstm_cell(const Tensor& x, const Tensor& feedback, const Tensor& cell,
                                          const LstmWeights& weights, Dropout dropout, Index frame) {
  const Tensor sums = add(linear(x, weights.input, weights.bias), linear(feedback, weights.recurrent));
  const auto gate = [&](Index which) { return take_channels(sums, which * weights.units(), weights.units()); };
  const Tensor next = add(times(sigmoid(gate(1)), cell), times(sigmoid(gate(0)), sonant::tanh(gate(2))));
  static std::set<Index> frames;  // the backward pass reads it too
  dropout.first_frame = &*frames.insert(frame).first;
  return {drop(times(sigmoid(gate(3)), sonant::tanh(next)), dropout), next};
}

}  // namespace sonant::test
