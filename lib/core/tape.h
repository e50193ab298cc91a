#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/lanes.h"
#include "core/tensor.h"

namespace sonant {

// Where a kernel puts a gradient. The first writer overwrites, which saves clearing; later ones add.
struct Sink {
  float* data = nullptr;
  bool adds = false;

  SONANT_SHARED void put(Index at, float value) const {
#ifdef __CUDA_ARCH__
    const float before = adds ? data[at] : 0;
#else
    const float before = data[at];  // a load under a condition would not vectorise
#endif
    data[at] = adds ? before + value : value;
  }
  SONANT_SHARED Sink operator+(Index offset) const { return {data + offset, adds}; }
};

// Puts read(i) for each i below `count`; see Lanes::map.
template <class Read>
SONANT_SHARED void put_row(Lanes lanes, Index count, Sink row, Read read) {
  lanes.map(count, read, [&](Index i, float value) { row.put(i, value); });
}

// A handle to a tensor's gradient that does not keep the tensor's values alive. False if none is wanted.
class Gradient {
 public:
  Gradient() = default;
  explicit Gradient(const Tensor& tensor) : slot_(tensor.gradient_) {}

  // Makes `tensor` want a gradient, which is added into `storage` if that is given.
  static Gradient attach(Tensor& tensor, const Tensor& storage = {});

  explicit operator bool() const { return slot_ != nullptr; }

  // The caller must put every element. Its `data` is null if no gradient is wanted.
  Sink sink() const;

  // For a kernel that only adds to some elements.
  Tensor zeroed() const;

  // Takes `gradient` without a copy if nothing has been put yet, and says whether it did.
  bool adopt(const Tensor& gradient) const;

  // Hands over what has been put, or an absent tensor.
  Tensor take() const;

 private:
  std::shared_ptr<GradientSlot> slot_;
};

// While one lives, the ops of this thread record their backward passes on it. Inference makes none.
class Tape {
 public:
  Tape();
  ~Tape();
  Tape(const Tape&) = delete;
  Tape& operator=(const Tape&) = delete;

  static bool is_recording();

  // Runs what was recorded, last first, from the gradients that the caller has put. Memory is freed as it goes.
  void backward();

 private:
  friend void record(const std::vector<Tensor*>&, std::function<void(const std::vector<Tensor>&)>);

  std::vector<std::function<void()>> steps_;
  Tape* outer_;
};

// Whether an op with these inputs must record a backward pass.
template <class... Tensors>
bool tracked(const Tensors&... inputs) {
  return Tape::is_recording() && (static_cast<bool>(Gradient(inputs)) || ...);
}

// `backward` gets the gradient of `output`, read-only. It is skipped if nothing used the output.
void record(Tensor& output, std::function<void(const Tensor&)> backward);

// For several outputs; an unused one has an absent gradient.
void record(const std::vector<Tensor*>& outputs, std::function<void(const std::vector<Tensor>&)> backward);

}  // namespace sonant
