#include "core/tape.h"

#include <algorithm>
#include <utility>

#include "core/gradient_watch.h"

namespace sonant {

struct GradientSlot {
  Shape shape;
  Device device;
  Tensor value;
  bool is_in_place = false;  // `value` is a parameter's part of the flat buffer
};

namespace {
thread_local Tape* current_tape = nullptr;
thread_local GradientWatch* current_watch = nullptr;
}  // namespace

GradientWatch::GradientWatch() : outer_(std::exchange(current_watch, this)) {}
GradientWatch::~GradientWatch() { current_watch = outer_; }

Gradient Gradient::attach(Tensor& tensor, const Tensor& storage) {
  tensor.gradient_ = std::make_shared<GradientSlot>(
      GradientSlot{tensor.shape(), tensor.device(), storage, static_cast<bool>(storage)});
  return Gradient(tensor);
}

Sink Gradient::sink() const {
  if (!slot_) return {};
  Tensor& value = slot_->value;
  if (!value) {
    value = Tensor::empty(slot_->shape, slot_->device);
    return {value.data(), false};
  }
  if (slot_->is_in_place && current_watch != nullptr) current_watch->will_write(value);
  // An adopted gradient may also be another tensor's.
  if (!slot_->is_in_place && value.shares_memory()) value = value.clone();
  return {value.data(), true};
}

Tensor Gradient::zeroed() const {
  if (!slot_) return {};
  if (!sink().adds) slot_->value.clear();
  return slot_->value;
}

bool Gradient::adopt(const Tensor& gradient) const {
  if (slot_->value) return false;
  slot_->value = gradient.reshaped(slot_->shape);
  return true;
}

Tensor Gradient::take() const { return slot_->is_in_place ? slot_->value : std::exchange(slot_->value, {}); }

Tape::Tape() : outer_(std::exchange(current_tape, this)) {}
Tape::~Tape() { current_tape = outer_; }

bool Tape::is_recording() { return current_tape != nullptr; }

void Tape::backward() {
  current_tape = nullptr;
  for (; !steps_.empty(); steps_.pop_back()) {
    steps_.back()();
    if (current_watch != nullptr) current_watch->op_is_done();
  }
  current_tape = this;
}

void record(const std::vector<Tensor*>& outputs, std::function<void(const std::vector<Tensor>&)> backward) {
  std::vector<Gradient> slots;
  slots.reserve(outputs.size());
  for (Tensor* output : outputs) slots.push_back(Gradient::attach(*output));
  current_tape->steps_.emplace_back([slots = std::move(slots), backward = std::move(backward)] {
    std::vector<Tensor> gradients;
    gradients.reserve(slots.size());
    for (const Gradient& slot : slots) gradients.push_back(slot.take());
    if (std::ranges::any_of(gradients, [](const Tensor& gradient) { return static_cast<bool>(gradient); })) {
      backward(gradients);
    }
  });
}

void record(Tensor& output, std::function<void(const Tensor&)> backward) {
  record({&output}, [backward = std::move(backward)](const std::vector<Tensor>& gradients) { backward(gradients[0]); });
}

}  // namespace sonant
