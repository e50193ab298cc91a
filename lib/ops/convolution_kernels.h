#pragma once

#include "core/lanes.h"
#include "core/tape.h"

namespace sonant {

// How [batch, frames, channels] lies in a matrix [groups * batch * rows, fold * channels / groups]. Each row holds
// `fold` frames, which turns a convolution with that stride into one without. An item starts `before` frames in.
struct Packing {
  Index groups, fold, before, rows;

  SONANT_SHARED Index frames() const { return rows * fold; }
};

// A task takes a few frames of one item, so that narrow frames are not all overhead.
struct FrameRuns {
  Index frames, run;

  static FrameRuns of(Index frames, Index channels) { return {frames, divide_up(256, channels)}; }
  SONANT_SHARED Index per_item() const { return divide_up(frames, run); }

  template <class Work>
  SONANT_SHARED void each(Index task, Work work) const {
    const Index item = task / per_item(), first = (task - item * per_item()) * run;
    for (Index frame = first; frame < first + run && frame < frames; ++frame) work(item, frame);
  }
};

// Packs each item's real frames into an operand, through a leaky ReLU. The rest is zero, or history.
template <class To>
struct PadFrames {
  const float* x;
  const Index* lengths;
  const float* history;        // [batch, before, channels], or null
  Index batch, frames, width;  // the channels of a group
  Packing packing;
  FrameRuns runs;
  float leak;
  To* padded;
  Index stride;

  SONANT_SHARED void operator()(Index task, Lanes lanes) const {
    const Index channels = width * packing.groups;
    const bool is_dense = stride == packing.fold * width;
    runs.each(task, [&](Index item, Index place) {
      const Index frame = place - packing.before;
      const float* source = nullptr;
      if (frame >= 0 && frame < lengths[item]) source = x + (item * frames + frame) * channels;
      if (frame < 0 && history != nullptr) source = history + (item * packing.before + place) * channels;
      const float slope = frame < 0 ? 1 : leak;
      To* to = padded + item * packing.rows * stride +
               (is_dense ? place * width : place / packing.fold * stride + place % packing.fold * width);
      for (Index first = 0; first < channels; first += width, to += batch * packing.rows * stride) {
        if (source == nullptr) {
          lanes.each(width, [&](Index i) { to[i] = 0.0F; });
        } else {
          lanes.map(
              width, [&](Index i) { return source[first + i]; },
              [&](Index i, float value) { to[i] = value > 0 ? value : slope * value; });
        }
      }
    });
  }
};

// What is done to a result as it is unpacked.
struct Finish {
  const float* bias = nullptr;
  const float* residual = nullptr;  // only with a bias
  const float* input = nullptr;     // for a gradient: what passed the leaky ReLU
  float leak = 1;
};

// The reverse of PadFrames: each item's real frames, finished, and zeros after them.
template <class From>
struct TrimFrames {
  const From* packed;
  const Index* lengths;
  Index batch, width;
  Packing packing;
  FrameRuns runs;
  Finish finish;
  Sink y;

  SONANT_SHARED void operator()(Index task, Lanes lanes) const {
    const Index channels = width * packing.groups;
    runs.each(task, [&](Index item, Index frame) {
      const Index row = (item * runs.frames + frame) * channels;
      if (frame >= lengths[item]) return lanes.each(channels, [&](Index i) { y.put(row + i, 0); });
      const From* source = packed + (item * packing.frames() + packing.before + frame) * width;
      for (Index first = 0; first < channels; first += width, source += batch * packing.frames() * width) {
        const Index at = row + first;
        const auto put = [&](auto read) { put_row(lanes, width, y + at, read); };
        if (finish.residual != nullptr) {
          put([&](Index i) { return source[i] + finish.bias[first + i] + finish.residual[at + i]; });
        } else if (finish.bias != nullptr) {
          put([&](Index i) { return source[i] + finish.bias[first + i]; });
        } else if (finish.input != nullptr) {
          put([&](Index i) { return source[i] * (finish.input[at + i] > 0 ? 1 : finish.leak); });
        } else {
          put([&](Index i) -> float { return source[i]; });
        }
      }
    });
  }
};

// The `before` frames of each padded row that end where its real frames do.
template <class From>
struct KeepHistory {
  const From* padded;
  const Index* lengths;
  Index channels, before, padded_frames, stride;
  float* history;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index item = row / before;
    const From* source = padded + (item * padded_frames + lengths[item] + row % before) * stride;
    lanes.each(channels, [&](Index i) { history[row * channels + i] = source[i]; });
  }
};

struct ScaleLengths {
  const Index* lengths;
  Index multiplier, divisor;
  Index* scaled;
  SONANT_SHARED void operator()(Index item) const { scaled[item] = divide_up(lengths[item] * multiplier, divisor); }
};

// A convolution with no padding, stride or groups, from [batch, frames + span, in] to [batch, frames, out].
struct ConvolutionSizes {
  Index batch, frames, in, out, taps, dilation;

  Index span() const { return (taps - 1) * dilation; }
  Index padded_frames() const { return frames + span(); }
};

namespace gpu {
// Whether cuDNN supports these sizes in `convolve`, and in both of its gradients.
bool supports_convolution(const ConvolutionSizes& sizes);
bool supports_convolution_gradients(const ConvolutionSizes& sizes);

// Through cuDNN. All three tensors are dense bf16, and the last is written.
void convolve(const ConvolutionSizes& sizes, const Tensor& x, const Tensor& weight, const Tensor& y);
void convolve_input_gradient(const ConvolutionSizes& sizes, const Tensor& dy, const Tensor& weight, const Tensor& dx);
void convolve_weight_gradient(const ConvolutionSizes& sizes, const Tensor& dy, const Tensor& x, const Tensor& dweight);
}  // namespace gpu

}  // namespace sonant
