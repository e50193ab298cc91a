#include "train/foreign_weights.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace sonant {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  if (const std::size_t at = text.find(from); at != std::string::npos) text.replace(at, from.size(), to);
  return text;
}

ForeignWeights::ForeignWeights(const StoredTensors& tensors, Source source) : source_(std::move(source)) {
  for (const auto& [name, tensor] : tensors) {
    const std::string plain = source_.plain_name(name);
    if (plain.empty()) continue;
    tensors_[plain] = &tensor;
    unused_.insert(plain);
  }
}

std::vector<float> ForeignWeights::take(const std::string& name, const Shape& shape) {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) {
    throw UsageError(
        fmt::format("the weights have no {}; give {}, with a config of its sizes", name, source_.description));
  }
  if (found->second->shape != shape) {
    throw UsageError(fmt::format("{} is {} in the weights, but the config makes it {}; set {} as that model has", name,
                                 shape_text(found->second->shape), shape_text(shape), source_.settings_of(name)));
  }
  unused_.erase(name);
  std::vector<float> values = found->second->floats();
  if (std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) return values;
  throw DataError(fmt::format("{} holds values that are not finite; import an earlier checkpoint", name));
}

std::vector<float> ForeignWeights::take(const std::string& name, const Shape& shape, std::array<int, 3> order) {
  const std::vector<float> values = take(name, shape);
  const Index strides[] = {shape[1] * shape[2], shape[2], 1};
  std::vector<float> result;
  result.reserve(values.size());
  for (Index i = 0; i < shape[order[0]]; ++i) {
    for (Index j = 0; j < shape[order[1]]; ++j) {
      for (Index k = 0; k < shape[order[2]]; ++k)
        result.push_back(values[i * strides[order[0]] + j * strides[order[1]] + k * strides[order[2]]]);
    }
  }
  return result;
}

}  // namespace sonant
