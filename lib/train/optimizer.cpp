#include "train/optimizer.h"

#include <algorithm>
#include <limits>

#include "ops/reduce.h"
#include "train/optimizer_kernels.h"

namespace sonant {
namespace {

constexpr Index block = AdamUpdate::block;
static_assert(Parameters::alignment % block == 0);
static_assert(sizeof(Verdict) == Optimizer::verdict_size * sizeof(float));

Tensor roles_of(const Parameters& parameters) {
  std::vector<Id> roles(parameters.weights().count() / block);
  for (const Parameters::Entry& entry : parameters.entries()) {
    if (entry.is_buffer) continue;
    const bool decays = entry.shape.size() > 1 && !entry.name.ends_with("bias");  // a table of biases has two axes
    const BlockRole role = entry.is_frozen ? frozen_block : decays ? decayed_block : plain_block;
    std::fill(roles.begin() + entry.offset / block, roles.begin() + entry.end() / block, role);
  }
  return Tensor::from(roles, parameters.device());
}

float limit_or_none(double limit) {
  return limit > 0 ? static_cast<float>(limit) : std::numeric_limits<float>::infinity();
}

std::string updates_key(std::size_t group) { return "updates." + std::to_string(group); }

}  // namespace

Optimizer::Optimizer(Parameters& parameters, const TrainSettings& settings, const std::vector<std::string>& prefixes)
    : parameters_(parameters),
      settings_(settings),
      roles_(roles_of(parameters)),
      means_(Tensor::zeros(parameters.gradients().shape(), parameters.device())),
      variances_(means_.clone()),
      updates_(Tensor::zeros({std::ssize(prefixes)}, parameters.device(), ElementType::index)),
      settled_buffers_(parameters.buffers().clone()) {
  for (const std::string& prefix : prefixes) {
    Range range{parameters.weights().count(), 0, std::ranges::find(prefixes, prefix) - prefixes.begin()};
    for (const Parameters::Entry& entry : parameters.entries()) {
      if (!entry.is_buffer && entry.name.starts_with(prefix))
        range = {std::min(range.begin, entry.offset), entry.end(), range.counter};
    }
    groups_.push_back(range);
  }
}

void Optimizer::update(Index group, const Tensor& learning_rate, const Tensor& losses, const Tensor& verdict) {
  const Device device = parameters_.device();
  const auto [begin, end, counter] = groups_[group];
  float* gradients = parameters_.gradients().data() + begin;
  auto* decided = reinterpret_cast<Verdict*>(verdict.data());

  const Tensor squared_norm = sum_rows(device, 1, end - begin, SquaredCell{gradients, 0});
  launch(device, 1,
         Judge{squared_norm.data(), losses.data(), losses.count(), settings_.beta1, settings_.beta2,
               limit_or_none(settings_.clip_norm), updates_.data<Index>() + counter, decided});

  const auto decay = static_cast<float>(settings_.weight_decay);
  const bool is_decoupled = settings_.optimizer == OptimizerKind::adamw;
  launch(
      device, (end - begin) / block, 4 * block,
      AdamUpdate{decided, learning_rate.data(), roles_.data<Id>() + begin / block, static_cast<float>(settings_.beta1),
                 static_cast<float>(settings_.beta2), static_cast<float>(settings_.epsilon),
                 limit_or_none(settings_.clip_value), is_decoupled ? 0 : decay, is_decoupled ? decay : 0,
                 parameters_.weights().data() + begin, gradients, means_.data() + begin, variances_.data() + begin});
  launch(device, settled_buffers_.count(),
         SettleBuffers{decided, parameters_.buffers().data(), settled_buffers_.data()});
}

Tensor Optimizer::gradients_of(Index group) const {
  return parameters_.gradients().slice(groups_[group].begin, groups_[group].end);
}

void Optimizer::discard() {
  parameters_.gradients().clear();
  parameters_.buffers().copy_from(settled_buffers_);
}

void Optimizer::save(Snapshot& checkpoint) const {
  checkpoint.add_like_weights("optimizer.mean.", means_, parameters_);
  checkpoint.add_like_weights("optimizer.variance.", variances_, parameters_);
  const std::vector<Index> updates = updates_.values<Index>();
  for (std::size_t group = 0; group < updates.size(); ++group) {
    checkpoint.set_number(updates_key(group), static_cast<double>(updates[group]));
  }
}

void Optimizer::load(const ModelFile& checkpoint) {
  checkpoint.load_like_weights("optimizer.mean.", means_, parameters_);
  checkpoint.load_like_weights("optimizer.variance.", variances_, parameters_);
  std::vector<Index> updates(groups_.size());
  for (std::size_t group = 0; group < updates.size(); ++group) {
    updates[group] = static_cast<Index>(checkpoint.number(updates_key(group)).value_or(0));
  }
  updates_.upload<Index>(updates);
}

}  // namespace sonant
