#include "ops/lstm_pass.h"

#include <algorithm>

#include "core/launch.h"
#include "ops/fixed_weights.h"
#include "ops/lstm_kernels.h"
#include "ops/product_kernels.h"

namespace sonant {
namespace {

// A card wants a thread for every unit; the CPU, long loops.
Index block_for(Device device) { return device.is_cuda() ? Lanes::warp : 256; }

}  // namespace

LstmPass::LstmPass(const Sequence& x, const LstmWeights& weights, const LstmOptions& options, LstmState* state)
    : lengths_(x.lengths),
      weights_(weights),
      options_(options),
      batch_(x.batch()),
      frames_(x.frames()),
      units_(weights.units()),
      dx_(x.values) {
  expect_shapes(x.values.rank() == 3 && x.values.rows() > 0 &&
                    weights.input.shape() == Shape{4 * units_, x.values.columns()} &&
                    weights.recurrent.rows() == 4 * units_ && weights.recurrent.columns() >= units_,
                "lstm",
                "it takes x [batch, frames, inputs] with a frame or more, and weights [4 * units, inputs], [4 * units, "
                "units] and [4 * units]",
                {x.values, weights.input, weights.recurrent, weights.bias});
  const Device device = x.device();
  const Index width = weights.recurrent.columns();
  if (state != nullptr && state->cell) {
    last_ = *state;
  } else {
    last_ = {empty_operand(batch_, width, device), Tensor::zeros({batch_, units_}, device)};
    last_.feedback.storage.clear();
    if (state != nullptr) *state = last_;
  }
  first_cell_ = last_.cell.clone();
  feedbacks_ = empty_operand(batch_ * frames_, width, device);
  with_element_type(feedbacks_.storage, [&]<class T>() {
    const Matrix first = feedbacks_.frame(frame_at(0), frames_);
    launch(device, batch_, width,
           CopyRows<T, T>{last_.feedback.data<T>(), last_.feedback.stride, width, first.data<T>(), first.stride});
  });
  input_ = operand(x.values);
  gates_ = Tensor::empty({batch_, frames_, 4 * units_}, device);
  cells_ = Tensor::empty({batch_, frames_, units_}, device);
  multiply(input_, transposed_weights(weights.input), {gates_.data()});
  forward_weights_ = packed(transposed_weights(weights.recurrent));
}

Matrix LstmPass::feedback_after(Index step) const {
  return step + 1 < frames_ ? feedbacks_.frame(frame_at(step + 1), frames_) : last_.feedback;
}

void LstmPass::forward(Index step, const Tensor& output) const {
  const Index frame = frame_at(step);
  const Matrix fed = feedbacks_.frame(frame, frames_);
  const Rows<float> gates = rows_of(gates_, frame);
  multiply(fed, forward_weights_, {gates.data, true}, gates.stride);
  const LstmTasks tasks{units_, block_for(output.device()), frame, lengths_.data<Index>(), options_.dropout};
  with_element_type(fed.storage, [&]<class T>() {
    launch(output.device(), batch_ * tasks.blocks(), 16 * std::min(tasks.block, units_),
           LstmCell<T>{tasks, weights_.bias.data(), gates,
                       step == 0 ? rows_of(first_cell_) : rows_of(cells_, frame_at(step - 1)), rows_of(cells_, frame),
                       rows_of(last_.cell), rows_of(output, frame), rows_of<T>(fed), rows_of<T>(feedback_after(step))});
  });
}

void LstmPass::begin_backward() {
  const Device device = gates_.device();
  backward_weights_ = packed(operand(weights_.recurrent));
  dgates_ =
      device.precision == Precision::fp32 ? operand(gates_) : empty_operand(gates_.rows(), gates_.columns(), device);
  dfeedback_ = Tensor::zeros({batch_, feedbacks_.columns}, device);
  dcell_ = Tensor::zeros({batch_, units_}, device);
}

void LstmPass::backward(Index step, const Tensor& doutput) const {
  const Index frame = frame_at(step);
  const Matrix dgates = dgates_.frame(frame, frames_);
  const LstmTasks tasks{units_, block_for(doutput.device()), frame, lengths_.data<Index>(), options_.dropout};
  with_element_type(dgates.storage, [&]<class T>() {
    launch(doutput.device(), batch_ * tasks.blocks(), 16 * std::min(tasks.block, units_),
           LstmCellBackward<T>{tasks, rows_of(gates_, frame),
                               step == 0 ? rows_of(first_cell_) : rows_of(cells_, frame_at(step - 1)),
                               rows_of(cells_, frame), rows_of(doutput, frame), rows_of(dfeedback_), rows_of(dcell_),
                               rows_of<T>(dgates)});
  });
  if (step > 0) multiply(dgates, backward_weights_, {dfeedback_.data()});
}

void LstmPass::end_backward() const {
  multiply(dgates_.transposed(), feedbacks_, Gradient(weights_.recurrent).sink());
  multiply(dgates_.transposed(), input_, Gradient(weights_.input).sink());
  sum_columns(dgates_, Gradient(weights_.bias).sink());
  if (dx_) multiply(dgates_, operand(weights_.input), dx_.sink());
}

}  // namespace sonant
