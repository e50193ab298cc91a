#include "core/tensor.h"

#include <fmt/format.h>

#include <functional>
#include <numeric>

#include "core/backend.h"
#include "core/error.h"
#include "core/memory_pool.h"

namespace sonant {

Index count_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies<>());
}

std::string shape_text(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

Index size_of(ElementType type) { return type == ElementType::bf16 ? 2 : type == ElementType::index ? 8 : 4; }

void expect_shapes(bool holds, const char* op, const char* rule, std::initializer_list<Tensor> tensors) {
  if (holds) return;
  std::vector<std::string> shapes;
  for (const Tensor& tensor : tensors) shapes.push_back(shape_text(tensor.shape()));
  throw Error(fmt::format("{}: {}, but the shapes are {}", op, rule, fmt::join(shapes, " and ")));
}

Tensor Tensor::empty(Shape shape, Device device, ElementType type) {
  Tensor tensor;
  tensor.shape_ = std::move(shape);
  tensor.type_ = type;
  tensor.device_ = device;
  tensor.memory_ = allocate(device, tensor.bytes());
  return tensor;
}

Tensor Tensor::zeros(Shape shape, Device device, ElementType type) {
  Tensor tensor = empty(std::move(shape), device, type);
  tensor.clear();
  return tensor;
}

Index Tensor::rows() const { return std::accumulate(shape_.begin(), shape_.end() - 1, Index{1}, std::multiplies<>()); }

Tensor Tensor::reshaped(Shape shape) const {
  if (count_of(shape) != count()) {
    throw Error(
        fmt::format("reshape: {} and {} differ in their number of elements", shape_text(shape_), shape_text(shape)));
  }
  Tensor view = *this;
  view.shape_ = std::move(shape);
  return view;
}

Tensor Tensor::detached() const {
  Tensor view = *this;
  view.gradient_.reset();
  return view;
}

Tensor Tensor::part(Index first_element, Shape shape) const {
  if (first_element < 0 || first_element + count_of(shape) > count()) {
    throw Error(fmt::format("part: {} from element {} does not fit in {}", shape_text(shape), first_element,
                            shape_text(shape_)));
  }
  Tensor view = detached();
  view.shape_ = std::move(shape);
  view.memory_ = std::shared_ptr<char>(memory_, memory_.get() + first_element * size_of(type_));
  return view;
}

Tensor Tensor::slice(Index begin, Index end) const {
  Shape shape = shape_;
  shape.at(0) = 1;
  const Index stride = count_of(shape);
  shape[0] = end - begin;
  return part(begin * stride, std::move(shape));
}

Tensor Tensor::clone() const {
  Tensor copy = empty_like(*this);
  copy.copy_from(*this);
  return copy;
}

Tensor Tensor::to(Device device) const {
  if (device == device_) return detached();
  Tensor copy = empty(shape_, device, type_);
  copy.copy_from(*this);
  return copy;
}

void Tensor::copy_from(const Tensor& source) const {
  expect_type(source.type_);
  expect_shapes(count() == source.count(), "copy", "both sides need as many elements", {*this, source});
  if (source.device_.kind == device_.kind) {
    backend(device_).copy(address(), source.address(), bytes());
  } else if (source.device_.is_cuda() || device_.is_cpu()) {
    source.download_bytes(address());
  } else {
    upload_bytes(source.address(), bytes());
  }
}

void Tensor::clear() const { backend(device_).fill(address(), 0, bytes()); }

void Tensor::expect_type(ElementType type) const {
  if (type != type_) throw std::logic_error("a tensor of " + shape_text(shape_) + " was used as another element type");
}

void Tensor::upload_bytes(const void* from, Index size) const {
  if (size != bytes()) {
    throw Error(fmt::format("upload: {} values do not fill {}", size / size_of(type_), shape_text(shape_)));
  }
  backend(device_).upload(address(), from, size);
}

void Tensor::download_bytes(void* to) const { backend(device_).download(to, address(), bytes()); }

}  // namespace sonant
