#pragma once

#include <algorithm>
#include <cmath>
#include <set>

#include "core/backend.h"
#include "core/memory_pool.h"
#include "nn/layers.h"
#include "ops/elementwise.h"
#include "ops/losses.h"
#include "support/op_check.h"
#include "train/recipe.h"

namespace sonant::test {

// Two layers in a row that are trained in two phases, and a buffer that counts the first phase's passes. Item n has
// n + 1 frames.
class ToyRecipe final : public Recipe {
 public:
  static constexpr Index channels = 3;

  explicit ToyRecipe(Device device) : one_(Tensor::from(std::vector{1.0F}, device)) {
    train.declare(schema);
    train.batch_size = 4;
    train.learning_rate = 0.05;
    parameters.allocate(device);
    parameters.initialize(1);
  }

  std::vector<Phase> phases() const override {
    const auto loss = [this](const StepInput& input, std::size_t target) {
      if (input.tensors[0].size(0) > most_items) throw OutOfMemory("out of memory");
      return binary_cross_entropy({second(first(input.tensors[0])), input.tensors[1]}, input.tensors[target]);
    };
    return {{"first.",
             {{"a"}},
             [this, loss](const StepInput& input) {
               passes.copy_from(add(passes, one_));
               return std::vector{loss(input, 2)};
             }},
            {"second.", {{"b", 2}, {"c", 0.5}}, [loss](const StepInput& input) {
               return std::vector{loss(input, 2), loss(input, 3)};
             }}};
  }

  Batch make_batch(const BatchRequest& request) const override {
    Batch batch;
    std::vector<Index> lengths;
    for (const Index item : request.items) batch.real_frames += lengths.emplace_back(item + 1);
    const Index size = std::ssize(lengths), frames = *std::max_element(lengths.begin(), lengths.end());
    const auto cells = [&](int kind) {
      const Tensor tensor = Tensor::zeros({size, frames, channels}, cpu);
      for (Index row = 0; row < size; ++row) {
        const auto item = static_cast<int>(request.items[row]);
        tensor.part(row * frames * channels, {lengths[row], channels})
            .copy_from(random_tensor({lengths[row], channels}, 3 * item + kind, 0, 1));
        if (spoilt_items.contains(item)) tensor.data()[row * frames * channels] = NAN;
      }
      return tensor;
    };
    batch.tensors = {cells(0), make_lengths(lengths, frames, cpu), cells(1), cells(2)};
    const auto count = static_cast<double>(batch.real_frames);
    batch.counts = {count, count, static_cast<double>(size)};
    batch.padded_frames = size * frames;
    return batch;
  }

  Measure measure() const override { return {"error", false, final_stage_step}; }
  void try_validation() const override { allocate(cpu, validation_bytes); }
  Validation validate() const override { return {{{"error", scores.at(validations_++)}}}; }

  Linear first{Scope(parameters) / "first", channels, 8}, second{Scope(parameters) / "second", 8, channels};
  const Tensor& passes = Scope(parameters).buffer("passes", {1}, 0);
  std::set<Index> spoilt_items;
  Index final_stage_step = 0, validation_bytes = 1;
  Index most_items = 100;      // that fit in memory
  std::vector<double> scores;  // that the validations give in turn

 private:
  // The trainer calls none of these.
  void declare() override {}
  CorpusSummary read_corpus(CacheUse /*use*/, Findings& /*findings*/) override { return {}; }
  void read_split(std::optional<Split> /*split*/, Findings& /*findings*/) override {}
  CorpusSummary invent_corpus(const Workload& /*workload*/) override { return {}; }
  void build_model() override {}
  void on_device() override {}
  void fit_to_corpus() override {}
  Evaluation evaluate() const override { return {}; }

  Tensor one_;
  mutable std::size_t validations_ = 0;
};

}  // namespace sonant::test
