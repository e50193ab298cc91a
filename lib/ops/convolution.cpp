#include "ops/convolution.h"

#include "ops/convolution_passes.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"

namespace sonant {
namespace {

// For an input [batch, frames, ...] whose first output sees `before` frames of padding.
ConvolutionPlan plan_for(Index batch, Index frames, const Tensor& weight, const ConvolutionForm& form, Index before) {
  const Index stride = form.stride;
  // The padded input must reach the last frame even where no filter does.
  const Index taps = stride == 1 ? weight.size(1) : divide_up(std::max(weight.size(1), before + stride), stride);
  const ConvolutionSizes sizes{
      batch, divide_up(frames, stride), stride * weight.size(2), weight.size(0) / form.groups, taps, form.dilation};
  return {sizes,
          {form.groups, stride, before, sizes.padded_frames()},
          frames,
          weight.detached().reshaped({weight.size(0), weight.size(1) * weight.size(2)})};
}

std::shared_ptr<const ConvolutionPasses> passes_for(const ConvolutionPlan& plan) {
  return plan.weight.device().is_cpu() ? cpu_passes(plan) : library_passes(plan);
}

Matrix pad(const Sequence& x, const Packing& packing, float leak = 1, const Tensor& history = {}) {
  const Index channels = x.values.columns(), width = channels / packing.groups;
  const FrameRuns runs = FrameRuns::of(packing.frames(), channels);
  Matrix padded = empty_operand(packing.groups * x.batch() * packing.rows, packing.fold * width, x.device());
  with_element_type(padded.storage, [&]<class T>() {
    launch(x.device(), x.batch() * runs.per_item(), runs.run * channels,
           PadFrames<T>{x.values.data(), x.lengths.data<Index>(), history.data(), x.batch(), x.frames(), width, packing,
                        runs, leak, padded.data<T>(), padded.stride});
  });
  return padded;
}

void trim(const PackedResult& result, const Tensor& lengths, Index frames, const Finish& finish, Sink y) {
  const Index batch = lengths.count(), width = result.values.columns() / result.packing.fold;
  const Index channels = width * result.packing.groups;
  const FrameRuns runs = FrameRuns::of(frames, channels);
  with_element_type(result.values, [&]<class T>() {
    launch(
        lengths.device(), batch * runs.per_item(), runs.run * channels,
        TrimFrames<T>{result.values.data<T>(), lengths.data<Index>(), batch, width, result.packing, runs, finish, y});
  });
}

Tensor history_of(const Matrix& padded, const Tensor& lengths, Index before) {
  const Index batch = lengths.count();
  Tensor history = Tensor::empty({batch, before, padded.columns}, lengths.device());
  with_element_type(padded.storage, [&]<class T>() {
    launch(lengths.device(), batch * before, padded.columns,
           KeepHistory<T>{padded.data<T>(), lengths.data<Index>(), padded.columns, before, padded.rows / batch,
                          padded.stride, history.data()});
  });
  return history;
}

Tensor scaled_lengths(const Tensor& lengths, Index multiplier, Index divisor) {
  if (multiplier == divisor) return lengths;
  Tensor scaled = empty_like(lengths);
  launch(lengths.device(), lengths.count(),
         ScaleLengths{lengths.data<Index>(), multiplier, divisor, scaled.data<Index>()});
  return scaled;
}

// What the backward pass needs of the input. It holds the values only if their signs matter.
class InputGradient {
 public:
  InputGradient(const Sequence& x, float leak)
      : gradient_(x.values),
        signs_(gradient_ && leak != 1 ? x.values.detached() : Tensor()),
        lengths_(x.lengths),
        frames_(x.frames()),
        leak_(leak) {}

  explicit operator bool() const { return static_cast<bool>(gradient_); }
  void put(const PackedResult& result) const {
    trim(result, lengths_, frames_, {.input = signs_.data(), .leak = leak_}, gradient_.sink());
  }

 private:
  Gradient gradient_;
  Tensor signs_, lengths_;
  Index frames_;
  float leak_;
};

Sequence convolution(const Sequence& x, const Tensor& weight, const Tensor& bias, const Tensor& residual,
                     const ConvolutionForm& form, Tensor* history) {
  expect_shapes(x.values.rank() == 3 && x.values.rows() > 0 && weight.rank() == 3 &&
                    x.values.columns() == weight.columns() * form.groups && weight.size(0) % form.groups == 0 &&
                    (!bias || bias.count() == weight.size(0)),
                "convolve",
                "it takes x [batch, frames, in] with a frame or more, weight [out, taps, in / groups] and bias [out]",
                {x.values, weight, bias});
  if (form.stride > 1 && form.dilation > 1) throw Error("convolve: it takes a stride or a dilation, not both");
  if (history != nullptr && (!form.is_causal || form.stride > 1 || form.groups > 1))
    throw Error("convolve: only a causal convolution without stride or groups can run over a stream");
  const ConvolutionPlan plan = plan_for(x.batch(), x.frames(), weight, form, form.frames_before(weight.size(1)));
  const auto passes = passes_for(plan);
  Sequence y{Tensor::empty({x.batch(), plan.frames, weight.size(0)}, x.device()),
             scaled_lengths(x.lengths, 1, form.stride)};
  expect_shapes(!residual || (bias && residual.shape() == y.values.shape()), "convolve_onto",
                "it takes a bias, and a residual with the result's shape", {residual, y.values, bias});

  const Matrix input = pad(x, plan.input, form.leak, history == nullptr ? Tensor() : *history);
  if (history != nullptr) *history = history_of(input, x.lengths, plan.input.before);
  trim(passes->forward(input), y.lengths, plan.frames, {bias.data(), residual.data()}, {y.values.data()});

  if (tracked(x.values, weight, bias, residual)) {
    record(y.values,
           [passes, lengths = y.lengths, kept = Gradient(weight) ? input : Matrix(), dx = InputGradient(x, form.leak),
            dweight = Gradient(weight), dbias = Gradient(bias), dresidual = Gradient(residual)](const Tensor& dy) {
             const Matrix output = pad({dy, lengths}, passes->gradient_packing());
             sum_columns(dy, dbias.sink());
             if (dweight) passes->weight_gradient(output, kept, dweight.sink());
             if (dx) dx.put(passes->input_gradient(output));
             accumulate(dresidual, dy);
           });
  }
  return y;
}

}  // namespace

Sequence convolve(const Sequence& x, const Tensor& weight, const Tensor& bias, ConvolutionForm form, Tensor* history) {
  return convolution(x, weight, bias, {}, form, history);
}

Sequence convolve_onto(const Tensor& residual, const Sequence& x, const Tensor& weight, const Tensor& bias,
                       ConvolutionForm form) {
  return convolution(x, weight, bias, residual, form, nullptr);
}

// It is the input gradient of the strided convolution from its result to `x`.
Sequence convolve_transposed(const Sequence& x, const Tensor& weight, const Tensor& bias, ConvolutionForm form) {
  expect_shapes(x.values.rank() == 3 && x.values.rows() > 0 && weight.rank() == 3 &&
                    x.values.columns() == weight.size(0) && weight.size(1) >= form.stride &&
                    bias.count() == weight.columns(),
                "convolve_transposed",
                "it takes x [batch, frames, in] with a frame or more, weight [in, taps, out] with no fewer taps than "
                "the stride, and bias [out]",
                {x.values, weight, bias});
  const Index frames = x.frames() * form.stride;
  const ConvolutionPlan plan =
      plan_for(x.batch(), frames, weight, {.stride = form.stride}, (weight.size(1) - form.stride) / 2);
  const auto passes = passes_for(plan);
  Sequence y{Tensor::empty({x.batch(), frames, weight.columns()}, x.device()),
             scaled_lengths(x.lengths, form.stride, 1)};

  const Matrix input = pad(x, passes->gradient_packing(), form.leak);
  trim(passes->input_gradient(input), y.lengths, frames, {bias.data()}, {y.values.data()});

  if (tracked(x.values, weight, bias)) {
    record(y.values, [passes, input, packing = plan.input, lengths = y.lengths, dx = InputGradient(x, form.leak),
                      dweight = Gradient(weight), dbias = Gradient(bias)](const Tensor& dy) {
      const Matrix output = pad({dy, lengths}, packing);
      sum_columns(dy, dbias.sink());
      if (dweight) passes->weight_gradient(input, output, dweight.sink());
      if (dx) dx.put(passes->forward(output));
    });
  }
  return y;
}

}  // namespace sonant
