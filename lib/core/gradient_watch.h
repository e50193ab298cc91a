#pragma once

#include "core/tensor.h"

namespace sonant {

// While one lives, it follows the backward passes of this thread.
class GradientWatch {
 public:
  GradientWatch();
  virtual ~GradientWatch();
  GradientWatch(const GradientWatch&) = delete;
  GradientWatch& operator=(const GradientWatch&) = delete;

  // The op in progress is about to add to a weight's part of the flat gradient.
  virtual void will_write(const Tensor& gradient) = 0;
  virtual void op_is_done() = 0;

 private:
  GradientWatch* outer_;
};

}  // namespace sonant
