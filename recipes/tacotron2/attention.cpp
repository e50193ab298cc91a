#include "tacotron2/attention.h"

#include <algorithm>

#include "ops/elementwise.h"
#include "ops/fixed_weights.h"
#include "ops/launch_teams.h"
#include "ops/lstm_pass.h"
#include "ops/product_kernels.h"
#include "ops/reduce.h"
#include "tacotron2/attention_kernels.h"

namespace sonant::tacotron2 {
namespace {

template <class T>
Rows<T> from_column(Rows<T> rows, Index column) {
  return {rows.data + column, rows.stride};
}

// A zeroed matrix with a row for each token of each item, whose stride is padded to a multiple of 16.
Matrix token_operand(Index rows, Index columns, Device device) {
  const Matrix padded = empty_operand(rows, round_up(columns, 16), device);
  padded.storage.clear();
  return padded.column_block(0, columns);
}

// With the zeros after its columns: cuBLAS's fast kernels take only whole multiples of 16 bytes.
Matrix with_padding(const Matrix& tokens) { return tokens.column_block(0, tokens.stride); }

// The location filter as the right side of a product, in the form that the device's path takes.
template <class T>
class LocationFilter {
 public:
  LocationFilter(const Tensor& weight, bool is_forward) {
    const Device device = weight.device();
    if (!device.is_cpu()) {
      const Index width = weight.columns();
      const Matrix padded = with_padding(token_operand(weight.rows(), width, device));
      launch(device, padded.rows, width,
             CopyRows<float, T>{weight.data(), width, width, padded.data<T>(), padded.stride});
      matrix_ = is_forward ? padded.transposed() : padded;
      return;
    }
    PanelSource<T> source = is_forward ? transposed_panels_of<T>(weight, nullptr) : panels_of<T>(weight, nullptr);
    memory_ = Tensor::empty({source.result().count()}, device, element_type_of<T>());
    source.panels = memory_.data<T>();
    launch(device, source.rows_to_fill(), panel_width, source);
    panels_ = source.result();
  }

  const Matrix& matrix() const { return matrix_; }
  const Panels<T>& panels() const { return panels_; }

 private:
  Matrix matrix_;
  Tensor memory_;
  Panels<T> panels_{};
};

// The loop carries only states and their gradients. It keeps each step's query, weights and gate gradients, and gets
// the gradients of the large matrices from one product each afterwards.
template <class T>
class AttentionPass {
 public:
  AttentionPass(const Sequence& fed, const Memory& memory, const AttentionWeights& weights,
                const AttentionOptions& options, AttentionState& state)
      : device_(fed.device()),
        batch_(fed.batch()),
        steps_(fed.frames()),
        tokens_(memory.values.frames()),
        rows_(batch_ * tokens_),
        units_(weights.lstm.units()),
        channels_(memory.values.values.columns()),
        size_(weights.score.count()),
        taps_(weights.location.columns() / 2),
        memory_(memory),
        weights_(weights),
        window_(options.window),
        lstm_(fed, weights.lstm, {.dropout = options.dropout}, &state.lstm),
        filter_(weights.location, true),
        locations_(Tensor::empty({rows_, size_}, device_)),
        queries_(Tensor::empty({batch_, steps_, size_}, device_)),
        seen_(Tensor::zeros({batch_, steps_, 2 * (tokens_ + taps_ - 1)}, device_)),
        features_(Tensor::empty({batch_, steps_, units_ + channels_}, device_)),
        alignment_(Tensor::empty({batch_, steps_, tokens_}, device_)) {
    const Index width = seen_.columns();
    if (!state.seen) {
      state.seen = Tensor::zeros({batch_, width}, device_);
      state.position = Tensor::zeros({batch_}, device_, ElementType::index);
    }
    launch(device_, batch_, width,
           CopyRows<float, float>{state.seen.data(), width, width, seen_.data(), steps_ * width});
  }

  const Tensor& features() const { return features_; }
  const Tensor& alignment() const { return alignment_; }

  void forward(const AttentionState& state) {
    const Matrix query_weights = packed(transposed_weights(weights_.query));
    const Tensor energies = Tensor::empty({batch_, tokens_}, device_);
    const Matrix neighbourhoods = token_operand(rows_, 2 * taps_, device_);
    const Rows<float> memory_items{memory_.values.values.data(), tokens_ * channels_};
    for (Index step = 0; step < steps_; ++step) {
      lstm_.forward(step, features_);
      const Matrix feedback = lstm_.feedback_after(step);
      const Rows<float> queries = rows_of(queries_, step), alignment = rows_of(alignment_, step);
      multiply(feedback.column_block(0, units_), query_weights, {queries.data}, queries.stride);
      run({neighbourhoods_at(step, neighbourhoods),
           {activation_at(step), weights_.score.data(), tokens(), size_, energies.data()},
           {rows_of(energies), rows_of(seen_, step), step + 1 < steps_ ? rows_of(seen_, step + 1) : rows_of(state.seen),
            alignment, tokens(), taps_ / 2, window_.behind, window_.ahead, state.position.data<Index>()},
           {token_sums(channels_), alignment, memory_items, from_column(rows_of(features_, step), units_),
            from_column(rows_of<T>(feedback), units_)},
           filter_.panels()},
          neighbourhoods);
    }
    lstm_.end_forward();
  }

  void backward(const Tensor& dfeatures, const Tensor& dalignment) {
    const Matrix query_weights = packed(operand(weights_.query));
    const LocationFilter<T> filter(weights_.location, false);
    const Matrix dcontexts = empty_operand(batch_ * steps_, channels_, device_),
                 dqueries = empty_operand(batch_ * steps_, size_, device_);
    // The filter's gradient is a small product over very many rows. On a card that would hold every step up and busy
    // few processors, so a group of steps shares one, split into parts.
    const Index group = device_.is_cpu() ? 1 : 8, parts = device_.is_cpu() ? 1 : batch_;
    const Matrix group_dsums = token_operand(group * rows_, size_, device_),
                 group_neighbourhoods = token_operand(group * rows_, 2 * taps_, device_);
    const Tensor dweights = Tensor::empty({batch_, tokens_}, device_), dsummed = Tensor::zeros({rows_}, device_);
    const Tensor dneighbourhoods = Tensor::zeros({rows_, group_neighbourhoods.stride}, device_),
                 dlocation = Tensor::zeros({parts, weights_.location.count()}, device_);
    const Tensor dkeys = Tensor::zeros({rows_, size_}, device_), dscores = Tensor::zeros({rows_, size_}, device_);

    lstm_.begin_backward();
    const Rows<float> dfeedback = rows_of(lstm_.feedback_gradient());
    for (Index step = steps_ - 1; step >= 0; --step) {
      const Matrix dquery = dqueries.frame(step, steps_), dsums = group_dsums.row_block(step % group * rows_, rows_),
                   neighbourhoods = group_neighbourhoods.row_block(step % group * rows_, rows_);
      run({{from_column(rows_of(dfeatures, step), units_), from_column(dfeedback, units_),
            rows_of(memory_.values.values), dalignment ? rows_of(dalignment, step) : Rows<float>{},
            rows_of(dneighbourhoods), tokens(), channels_, taps_, dsummed.data(), dweights.data(),
            rows_of<T>(dcontexts.frame(step, steps_))},
           neighbourhoods_at(step, neighbourhoods),
           {activation_at(step), rows_of(alignment_, step), rows_of(dweights), rows_of(dkeys), rows_of(dscores),
            weights_.score.data(), tokens(), size_, rows_of<T>(dsums)},
           {token_sums(size_), rows_of<T>(dsums), rows_of<T>(dquery), tokens_},
           filter_.panels(),
           filter.panels()},
          neighbourhoods, dsums, filter.matrix());
      if (step % group == 0) {
        const Index filled = std::min(group, steps_ - step) * rows_;
        multiply_blocks(parts, group_dsums.row_block(0, filled).transposed(), group_neighbourhoods.row_block(0, filled),
                        {dlocation.data(), true});
      }
      multiply(dquery, query_weights, {dfeedback.data, true}, dfeedback.stride);
      lstm_.backward(step, dfeatures);
    }
    lstm_.end_backward();

    multiply(dqueries.transposed(), operand(features_).column_block(0, units_), Gradient(weights_.query).sink());
    sum_columns(dlocation, Gradient(weights_.location).sink());
    sum_columns(dscores, Gradient(weights_.score).sink());
    accumulate(Gradient(memory_.keys), dkeys);
    multiply_blocks(batch_, operand(alignment_).transposed(), dcontexts, Gradient(memory_.values.values).sink());
  }

 private:
  Positions tokens() const { return memory_.values.positions(); }
  TokenSums token_sums(Index channels) const { return {tokens().lengths, channels, column_block(device_)}; }
  Neighbourhoods<T> neighbourhoods_at(Index step, const Matrix& result) const {
    return {rows_of(seen_, step), tokens_, 2 * taps_, rows_of<T>(result)};
  }
  Activation activation_at(Index step) const {
    return {rows_of(queries_, step), rows_of(memory_.keys), rows_of(locations_)};
  }

  void run_filter(const Neighbourhoods<T>& gather, const Matrix& neighbourhoods) const {
    launch(device_, rows_, 2 * taps_, gather);
    multiply(with_padding(neighbourhoods), filter_.matrix(), {locations_.data()});
  }

  // Only the CPU runs a step as one kernel. On a GPU, one block for each item would leave most of the SMs idle.
  template <class Step>
  bool run_fused(const Step& step) const {
    if constexpr (std::is_same_v<T, float>) {
      if (device_.is_cpu()) launch_teams(device_, batch_, 0, step);
    }
    return device_.is_cpu();
  }

  void run(const AttentionStep<T>& step, const Matrix& neighbourhoods) const {
    if (run_fused(step)) return;
    run_filter(step.neighbourhoods, neighbourhoods);
    launch(device_, rows_, size_, step.energies);
    launch(device_, batch_, tokens_, step.align);
    launch(device_, batch_ * step.context.sums.blocks(), tokens_, step.context);
  }

  void run(const AttentionStepBackward<T>& step, const Matrix& neighbourhoods, const Matrix& dsums,
           const Matrix& filter) const {
    if (run_fused(step)) return;
    launch(device_, rows_, channels_, step.weights);
    run_filter(step.neighbourhoods, neighbourhoods);
    launch(device_, rows_, size_, step.activations);
    multiply(dsums, filter, {step.weights.dneighbourhoods.data});
    launch(device_, batch_ * step.query.sums.blocks(), tokens_, step.query);
  }

  Device device_;
  Index batch_, steps_, tokens_, rows_, units_, channels_, size_, taps_;
  Memory memory_;
  AttentionWeights weights_;
  AttentionWindow window_;
  LstmPass lstm_;
  LocationFilter<T> filter_;
  Tensor locations_, queries_, seen_, features_, alignment_;
};

}  // namespace

Attended attend(const Sequence& fed, const Memory& memory, const AttentionWeights& weights,
                const AttentionOptions& options, AttentionState* state) {
  const Index units = weights.lstm.units(), size = weights.score.count();
  expect_shapes(
      memory.keys.shape() == Shape{fed.batch(), memory.values.frames(), size} && memory.values.batch() == fed.batch() &&
          weights.lstm.recurrent.columns() == units + memory.values.values.columns() &&
          weights.query.shape() == Shape{size, units} && weights.location.rows() == size &&
          weights.location.columns() % 4 == 2,
      "attend",
      "the memory, its keys and the recurrent, query and location weights must agree, with an odd number of taps",
      {memory.values.values, memory.keys, weights.lstm.recurrent, weights.query, weights.location});
  AttentionState fresh;
  AttentionState& carried = state != nullptr ? *state : fresh;
  const bool is_tracked =
      tracked(fed.values, memory.values.values, memory.keys, weights.lstm.input, weights.lstm.recurrent,
              weights.lstm.bias, weights.query, weights.location, weights.score);
  Attended result;
  with_operand_type(fed.device(), [&]<class T>() {
    AttentionPass<T> pass(fed, memory, weights, options, carried);
    pass.forward(carried);
    result = {fed.with(pass.features()), pass.alignment()};
    if (!is_tracked) return;
    record({&result.features.values, &result.alignment}, [pass](const std::vector<Tensor>& gradients) mutable {
      pass.backward(gradients[0] ? gradients[0] : Tensor::zeros(pass.features().shape(), pass.features().device()),
                    gradients[1]);
    });
  });
  return result;
}

}  // namespace sonant::tacotron2
