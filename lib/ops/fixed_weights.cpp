#include "ops/fixed_weights.h"

#include <utility>

namespace sonant {
namespace {
thread_local FixedWeights* promise = nullptr;
}

FixedWeights::FixedWeights() : outer_(std::exchange(promise, this)) {}
FixedWeights::~FixedWeights() { promise = outer_; }

Tensor FixedWeights::derived(const Tensor& weight, const std::function<Tensor()>& make) {
  if (promise == nullptr) return make();
  Prepared& prepared = promise->prepared_[{weight.address(), 0, 0, 0}];
  if (!prepared.source) prepared = {weight.detached(), {make()}};
  return prepared.matrix.storage;
}

Matrix transposed_weights(const Tensor& weight, Index first_column, Index columns) {
  const auto transposed = [&] { return operand(weight).column_block(first_column, columns).transposed(); };
  if (promise == nullptr) return transposed();
  FixedWeights::Prepared& prepared = promise->prepared_[{weight.address(), weight.rows(), first_column, columns}];
  if (!prepared.source) prepared = {weight.detached(), packed(transposed())};
  return prepared.matrix;
}

}  // namespace sonant
