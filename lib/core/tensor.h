#pragma once

#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "core/bf16.h"
#include "core/device.h"
#include "core/types.h"

namespace sonant {

using Shape = std::vector<Index>;

Index count_of(const Shape& shape);
std::string shape_text(const Shape& shape);  // [8, 750, 257]

enum class ElementType { f32, bf16, index, id };

Index size_of(ElementType type);

template <class T>
constexpr ElementType element_type_of() {
  if constexpr (std::is_same_v<T, float>) return ElementType::f32;
  if constexpr (std::is_same_v<T, Bf16>) return ElementType::bf16;
  if constexpr (std::is_same_v<T, Index>) return ElementType::index;
  if constexpr (std::is_same_v<T, Id>) return ElementType::id;
}

struct GradientSlot;

// A handle to a dense row-major array on a device. Copies share the memory, and the gradient.
class Tensor {
 public:
  Tensor() = default;

  static Tensor empty(Shape shape, Device device, ElementType type = ElementType::f32);
  static Tensor zeros(Shape shape, Device device, ElementType type = ElementType::f32);

  template <class T>
  static Tensor from(const std::vector<T>& values, Shape shape, Device device) {
    Tensor tensor = empty(std::move(shape), device, element_type_of<T>());
    tensor.upload(std::span(values));
    return tensor;
  }
  template <class T>
  static Tensor from(const std::vector<T>& values, Device device) {
    return from(values, {static_cast<Index>(values.size())}, device);
  }

  explicit operator bool() const { return memory_ != nullptr; }
  Device device() const { return device_; }
  ElementType type() const { return type_; }
  const Shape& shape() const { return shape_; }
  Index rank() const { return static_cast<Index>(shape_.size()); }
  Index size(Index axis) const { return shape_.at(axis < 0 ? axis + rank() : axis); }
  Index count() const { return count_of(shape_); }
  Index bytes() const { return count() * size_of(type_); }

  // As a matrix: the last axis, and all the others together.
  Index columns() const { return size(-1); }
  Index rows() const;

  // An address on the device, for a kernel; null for an absent tensor.
  template <class T = float>
  T* data() const {
    if (memory_) expect_type(element_type_of<T>());
    return static_cast<T*>(address());
  }
  void* address() const { return memory_.get(); }

  // The same elements, and the same gradient.
  Tensor reshaped(Shape shape) const;

  // These share the memory but pass no gradient.
  Tensor detached() const;
  Tensor part(Index first_element, Shape shape) const;
  Tensor slice(Index begin, Index end) const;  // of the first axis

  // These copy, and pass no gradient. `to` returns this tensor if it is on `device` already.
  Tensor clone() const;
  Tensor to(Device device) const;
  void copy_from(const Tensor& source) const;
  void clear() const;

  template <class T>
  void upload(std::span<const T> values) const {
    expect_type(element_type_of<T>());
    upload_bytes(values.data(), static_cast<Index>(values.size_bytes()));
  }

  // Waits for the device.
  template <class T = float>
  std::vector<T> values() const {
    expect_type(element_type_of<T>());
    std::vector<T> result(count());
    download_bytes(result.data());
    return result;
  }

  bool shares_memory() const { return memory_.use_count() > 1; }

 private:
  friend class Gradient;

  void expect_type(ElementType type) const;
  void upload_bytes(const void* from, Index size) const;
  void download_bytes(void* to) const;

  std::shared_ptr<char> memory_;
  Shape shape_;
  ElementType type_ = ElementType::f32;
  Device device_;
  std::shared_ptr<GradientSlot> gradient_;
};

inline Tensor empty_like(const Tensor& tensor) { return Tensor::empty(tensor.shape(), tensor.device(), tensor.type()); }

// Unless `holds`, throws "<op>: <rule>, but the shapes are [..] and [..]".
void expect_shapes(bool holds, const char* op, const char* rule, std::initializer_list<Tensor> tensors);

}  // namespace sonant
