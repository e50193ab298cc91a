#pragma once

#include <functional>
#include <map>
#include <tuple>

#include "ops/product.h"

namespace sonant {

// A promise that no weight changes while this lives, so that the ops of this thread prepare each one once. It is what
// makes a model fast when it is run one frame at a time.
class FixedWeights {
 public:
  FixedWeights();
  ~FixedWeights();
  FixedWeights(const FixedWeights&) = delete;
  FixedWeights& operator=(const FixedWeights&) = delete;

  // What `make` derives from `weight` and whatever always goes with it. Under a promise it is made once.
  static Tensor derived(const Tensor& weight, const std::function<Tensor()>& make);

 private:
  friend Matrix transposed_weights(const Tensor& weight, Index first_column, Index columns);

  struct Prepared {
    Tensor source;  // held, so that its address goes to no other tensor
    Matrix matrix;
  };

  std::map<std::tuple<const void*, Index, Index, Index>, Prepared> prepared_;
  FixedWeights* outer_;
};

// Some columns of weight [out, in], transposed, for the right side of a product; packed and kept if weights are fixed.
Matrix transposed_weights(const Tensor& weight, Index first_column, Index columns);

inline Matrix transposed_weights(const Tensor& weight) { return transposed_weights(weight, 0, weight.columns()); }

}  // namespace sonant
