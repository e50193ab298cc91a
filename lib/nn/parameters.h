#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/tensor.h"

namespace sonant {

// Uniform on centre +- spread.
struct Initializer {
  float centre = 0, spread = 0;

  static Initializer constant(float value) { return {value, 0}; }
  static Initializer uniform(double spread) { return {0, static_cast<float>(spread)}; }
};

// The named tensors of a model. They are declared first and allocated later, so that a model file can be checked
// against them before any memory is spent. Weights then lie in one flat tensor, in order of declaration, as do their
// gradients; buffers (saved but not learned, such as statistics) lie in another.
class Parameters {
 public:
  static constexpr Index alignment = 64;  // each entry starts at a multiple of this

  struct Entry {
    std::string name;
    Shape shape;
    Initializer initializer;
    bool is_buffer = false;
    std::string row_names;  // the key of the model's table that names each row, if one does
    Index offset = 0;
    bool is_frozen = false;
    Tensor tensor;
    bool is_optional = false;

    Index end() const { return offset + round_up(count_of(shape), alignment); }
  };

  Parameters() = default;
  Parameters(const Parameters&) = delete;
  Parameters& operator=(const Parameters&) = delete;

  // The reference lasts, and has its memory after `allocate`.
  const Tensor& declare(std::string name, Shape shape, Initializer initializer, bool is_buffer,
                        std::string row_names = "");

  // Marks what has been declared under `prefix` as needed in training alone, such as a discriminator. Fine-tuning
  // starts it afresh if the stored model lacks it.
  void make_optional(const std::string& prefix);

  // Fills everything with zeros.
  void allocate(Device device);

  // An entry's first values depend on the seed and its name alone.
  void initialize(Index seed);

  // Freezes the weights whose name, or a leading part of it such as `blocks.3`, matches a pattern with * and ?. Returns
  // how many values that is. A pattern that matches nothing is a UsageError.
  Index freeze(const std::vector<std::string>& patterns);

  // From now on the unfrozen weights whose names start with `prefix`, and no others, want gradients.
  void track_gradients(const std::string& prefix);

  const std::deque<Entry>& entries() const { return entries_; }
  Index weight_count() const;
  Device device() const { return weights_.device(); }

  const Tensor& weights() const { return weights_; }
  const Tensor& buffers() const { return buffers_; }
  const Tensor& gradients();  // allocated on first use

 private:
  std::deque<Entry> entries_;
  Index weights_end_ = 0, buffers_end_ = 0;
  Tensor weights_, buffers_, gradients_;
};

// A place in the tree of names, handed to a layer's constructor.
class Scope {
 public:
  explicit Scope(Parameters& parameters, std::string prefix = "")
      : parameters_(parameters), prefix_(std::move(prefix)) {}

  Scope operator/(const std::string& name) const { return Scope(parameters_, prefix_ + name + "."); }
  Scope operator/(Index number) const { return *this / std::to_string(number); }

  const std::string& name() const { return prefix_; }

  const Tensor& weight(const std::string& name, Shape shape, Initializer initializer) const {
    return parameters_.declare(prefix_ + name, std::move(shape), initializer, false);
  }
  // A weight with a row for each entry of the model's table `row_names`, by which --init-from matches its rows.
  const Tensor& table(const std::string& name, std::string row_names, Shape shape, Initializer initializer) const {
    return parameters_.declare(prefix_ + name, std::move(shape), initializer, false, std::move(row_names));
  }
  const Tensor& buffer(const std::string& name, Shape shape, float first_value) const {
    return parameters_.declare(prefix_ + name, std::move(shape), Initializer::constant(first_value), true);
  }

 private:
  Parameters& parameters_;
  std::string prefix_;
};

}  // namespace sonant
