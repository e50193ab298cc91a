#include "train/step.h"

#include <algorithm>
#include <cmath>

#include "core/host_memory.h"
#include "core/launch.h"
#include "train/optimizer_kernels.h"

namespace sonant {
namespace {

std::vector<std::string> prefixes_of(const std::vector<Phase>& phases) {
  std::vector<std::string> prefixes(phases.size());
  std::ranges::transform(phases, prefixes.begin(), &Phase::prefix);
  return prefixes;
}

std::vector<Index> first_terms_of(const std::vector<Phase>& phases) {
  std::vector<Index> firsts{0};
  for (const Phase& phase : phases) firsts.push_back(firsts.back() + std::ssize(phase.terms));
  return firsts;
}

}  // namespace

Step make_step(const Recipe& recipe, Index steps_done, std::span<const Index> items, std::optional<Share> share) {
  Step step{{}, recipe.train.learning_rate_at(steps_done), steps_done};
  const Random random = Random(recipe.train.seed).fork("steps").fork(steps_done);
  const auto [begin, end, processes] = share.value_or(Share{0, std::ssize(items), 1});
  const Index part_size =
      divide_up(std::max(end - begin, divide_up(recipe.train.batch_size, processes)), recipe.train.accumulate);
  for (Index first = begin; first < end; first += part_size) {
    step.parts.push_back(recipe.make_batch(
        {items.subspan(first, std::min(part_size, end - first)), first, random, !recipe.parameters.device().is_cpu()}));
    step.parts.back().tensors.push_back(Draws::for_step(random, first, cpu).values);
  }
  return step;
}

Step make_trial_step(const Recipe& recipe, std::span<const Index> items) {
  const Random random(recipe.train.seed);
  Step step{{recipe.make_batch({items, 0, random, !recipe.parameters.device().is_cpu(), true})}};
  step.parts[0].tensors.push_back(Draws::for_step(random, 0, cpu).values);
  return step;
}

StepRunner::StepRunner(Recipe& recipe, Cluster& cluster, Index bucket)
    : cluster_(cluster),
      parameters_(recipe.parameters),
      device_(parameters_.device()),
      max_steps_(recipe.train.max_steps),
      phases_(recipe.phases()),
      first_terms_(first_terms_of(phases_)),
      exchange_(cluster.is_alone() ? nullptr : std::make_unique<Exchange>(cluster, parameters_, bucket)),
      optimizer_(parameters_, recipe.train, prefixes_of(phases_)),
      report_(Tensor::zeros({first_terms_.back() + std::ssize(phases_) * Optimizer::verdict_size}, device_)),
      controls_(Tensor::zeros({1 + first_terms_.back()}, device_)),
      graphs_(device_) {
  // `stage` writes out of turn, maybe to memory that set-up has let go of but the device is still using.
  backend(device_).synchronize();
}

Step StepRunner::stage(Step step, Cluster& cluster) const {
  const Index terms = first_terms_.back();
  std::vector<double> totals(terms + 2);
  for (const Batch& part : step.parts) {
    for (Index term = 0; term < terms; ++term) totals[term] += part.counts.at(term);
    totals[terms] += static_cast<double>(part.real_frames);
    totals[terms + 1] += static_cast<double>(part.padded_frames);
  }
  cluster.sum(totals);
  std::vector<float> controls{static_cast<float>(step.learning_rate)};
  for (Index term = 0; term < terms; ++term) controls.push_back(static_cast<float>(1 / std::max(totals[term], 1.0)));
  step.controls = Tensor::from(controls, cpu);
  step.real_frames = totals[terms];
  step.padded_frames = totals[terms + 1];

  if (device_.is_cpu()) return step;
  const auto move_ahead = [&](Tensor& tensor) {
    const Tensor staged = Tensor::empty(tensor.shape(), device_, tensor.type());
    backend(device_).upload_ahead(staged.address(), tensor.address(), tensor.bytes());
    tensor = staged;
  };
  move_ahead(step.controls);
  for (Batch& part : step.parts) std::ranges::for_each(part.tensors, move_ahead);
  return step;
}

// Replayed steps read their inputs from fixed addresses.
std::vector<Tensor> StepRunner::bind(const Batch& part) {
  if (device_.is_cpu()) return part.tensors;
  input_buffers_.resize(part.tensors.size());
  std::vector<Tensor> inputs;
  for (const Tensor& tensor : part.tensors) {
    Tensor& buffer = input_buffers_[inputs.size()];
    if (!buffer || buffer.count() < tensor.count()) {
      backend(device_).synchronize();
      graphs_.forget();
      buffer = empty_like(tensor);
    }
    inputs.push_back(buffer.part(0, tensor.shape()));
    inputs.back().copy_from(tensor);
  }
  return inputs;
}

void StepRunner::accumulate_gradient(Index phase, const std::vector<Tensor>& inputs,
                                     const std::vector<Tensor>& buckets) {
  StepGraphs::Key key{phase, std::ssize(buckets)};
  for (const Tensor& input : inputs) key.insert(key.end(), input.shape().begin(), input.shape().end());
  graphs_.run(key, [&] {
    parameters_.track_gradients(phases_[phase].prefix);
    Tape tape;
    const std::vector<Tensor> sums = phases_[phase].sums({{inputs.begin(), inputs.end() - 1}, {inputs.back()}});
    for (Index term = 0; term < std::ssize(sums); ++term) {
      const Index place = first_terms_[phase] + term;
      launch(device_, 1,
             SeedLoss{sums[term].data(), controls_.data() + 1 + place,
                      static_cast<float>(phases_[phase].terms[term].weight), report_.data() + place,
                      Gradient(sums[term]).sink()});
    }
    if (buckets.empty()) return tape.backward();
    exchange_->backward(tape, buckets, key);
  });
}

void StepRunner::run_phase(Index phase, const Step& step) {
  const Tensor losses = report_.slice(first_terms_[phase], first_terms_[phase + 1]);
  const std::vector<Tensor> none, buckets = exchange_ ? exchange_->buckets_of(optimizer_.gradients_of(phase)) : none;
  for (const Batch& part : step.parts)
    accumulate_gradient(phase, bind(part), &part == &step.parts.back() ? buckets : none);
  if (exchange_) {
    if (step.parts.empty()) exchange_->release(buckets);
    exchange_->finish(buckets, losses);
  }
  graphs_.run({phase}, [&] {
    optimizer_.update(phase, controls_, losses,
                      report_.part(first_terms_.back() + phase * Optimizer::verdict_size, {Optimizer::verdict_size}));
  });
}

void StepRunner::start(const Step& step) {
  report_.clear();
  controls_.copy_from(step.controls);
  steps_done_ = step.steps_done;
  for (Index phase = 0; phase < std::ssize(phases_); ++phase) {
    if (phases_[phase].runs_after(steps_done_)) run_phase(phase, step);
  }
}

StepResult StepRunner::finish() {
  const std::vector<float> report = report_.values();
  StepResult result{{{"loss", 0}}};
  for (Index phase = 0; phase < std::ssize(phases_); ++phase) {
    if (!phases_[phase].runs_after(steps_done_)) continue;
    const float* value = report.data() + first_terms_[phase];
    for (const LossTerm& term : phases_[phase].terms) {
      result.losses[0].second += term.weight * *value;
      if (first_terms_.back() > 1) result.losses.emplace_back(term.name, *value);
      ++value;
    }
    const float* verdict = report.data() + first_terms_.back() + phase * Optimizer::verdict_size;
    result.gradient_norm = std::hypot(result.gradient_norm, verdict[0]);
    result.is_finite = result.is_finite && verdict[1] != 0;
  }
  return result;
}

void StepRunner::try_out(Step step) {
  // Graphs and cuFFT's plans will take GPU memory outside the pools, so the step must fit without it.
  std::shared_ptr<char> headroom;
  if (device_.is_cuda()) {
    constexpr Index fft_plan_bytes = Index{64} << 20;
    const Index bytes = StepGraphs::get_max_bytes(device_) + fft_plan_bytes;
    headroom = {backend(device_).reserve(bytes),
                [this, bytes](char* address) { backend(device_).release(address, bytes); }};
  }
  step = stage(std::move(step), lone_process());
  {
    const DryRun on_the_cpu;
    for (Index phase = 0; phase < std::ssize(phases_); ++phase) {
      if (phases_[phase].first_step < max_steps_) accumulate_gradient(phase, bind(step.parts.front()));
    }
  }
  optimizer_.discard();
  backend(device_).synchronize();
}

}  // namespace sonant
