#pragma once

#include <array>
#include <functional>
#include <set>

#include "core/tensor.h"
#include "io/safetensors.h"

namespace sonant {

// With the first `from` replaced, if there is one.
std::string replaced(std::string text, std::string_view from, std::string_view to);

// Another toolkit's tensors, for a recipe to take one by one.
class ForeignWeights {
 public:
  struct Source {
    std::string description;                                     // completes "give ..."
    std::function<std::string(const std::string&)> plain_name;   // empty for a tensor that means nothing here
    std::function<std::string(const std::string&)> settings_of;  // those that decide a tensor's shape
  };

  ForeignWeights(const StoredTensors& tensors, Source source);

  bool has(const std::string& name) const { return tensors_.contains(name); }

  // A missing or misshapen tensor is a UsageError, and one that is not finite a DataError.
  std::vector<float> take(const std::string& name, const Shape& shape);
  // The same, with its first three axes put in another order. A further axis has size 1.
  std::vector<float> take(const std::string& name, const Shape& shape, std::array<int, 3> order);

  const std::set<std::string>& unused() const { return unused_; }

 private:
  Source source_;
  std::map<std::string, const StoredTensor*> tensors_;
  std::set<std::string> unused_;
};

}  // namespace sonant
