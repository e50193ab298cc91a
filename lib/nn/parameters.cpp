#include "nn/parameters.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <set>

#include "core/error.h"
#include "core/random.h"
#include "core/tape.h"

namespace sonant {
namespace {

bool matches(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0 || fnmatch((pattern + ".*").c_str(), name.c_str(), 0) == 0;
}

}  // namespace

const Tensor& Parameters::declare(std::string name, Shape shape, Initializer initializer, bool is_buffer,
                                  std::string row_names) {
  Index& end = is_buffer ? buffers_end_ : weights_end_;
  const Entry& entry = entries_.emplace_back(
      Entry{std::move(name), std::move(shape), initializer, is_buffer, std::move(row_names), end});
  end = entry.end();
  return entry.tensor;
}

void Parameters::make_optional(const std::string& prefix) {
  for (Entry& entry : entries_) entry.is_optional = entry.is_optional || entry.name.starts_with(prefix);
}

void Parameters::allocate(Device device) {
  weights_ = Tensor::zeros({weights_end_}, device);
  buffers_ = Tensor::zeros({buffers_end_}, device);
  for (Entry& entry : entries_) entry.tensor = (entry.is_buffer ? buffers_ : weights_).part(entry.offset, entry.shape);
}

void Parameters::initialize(Index seed) {
  for (const Entry& entry : entries_) {
    Random random = Random(seed).fork("weights").fork(entry.name);
    std::vector<float> values(entry.tensor.count());
    for (float& value : values) {
      value = entry.initializer.centre + entry.initializer.spread * static_cast<float>(random.uniform(-1, 1));
    }
    entry.tensor.upload<float>(values);
  }
}

Index Parameters::freeze(const std::vector<std::string>& patterns) {
  Index frozen = 0;
  for (const std::string& pattern : patterns) {
    std::set<std::string> first_parts;
    bool found = false;
    for (Entry& entry : entries_) {
      if (entry.is_buffer) continue;
      first_parts.insert(entry.name.substr(0, entry.name.find('.')));
      if (!matches(pattern, entry.name)) continue;
      if (!entry.is_frozen) frozen += count_of(entry.shape);
      found = entry.is_frozen = true;
    }
    if (!found) {
      throw UsageError(fmt::format("train.freeze: no weight matches '{}'; this model's names start with {}", pattern,
                                   fmt::join(first_parts, ", ")));
    }
  }
  if (frozen == weight_count())
    throw UsageError("train.freeze: every weight is frozen, so nothing could learn; leave some out");
  return frozen;
}

void Parameters::track_gradients(const std::string& prefix) {
  for (Entry& entry : entries_) {
    entry.tensor = entry.tensor.detached();
    if (!entry.is_buffer && !entry.is_frozen && entry.name.starts_with(prefix)) {
      Gradient::attach(entry.tensor, gradients().part(entry.offset, entry.shape));
    }
  }
}

Index Parameters::weight_count() const {
  Index count = 0;
  for (const Entry& entry : entries_) count += entry.is_buffer ? 0 : count_of(entry.shape);
  return count;
}

const Tensor& Parameters::gradients() {
  if (!gradients_) gradients_ = Tensor::zeros({weights_end_}, device());
  return gradients_;
}

}  // namespace sonant
