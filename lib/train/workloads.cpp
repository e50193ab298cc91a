#include "train/workloads.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/memory_pool.h"
#include "core/stopwatch.h"
#include "data/sampler.h"
#include "train/setup.h"

namespace sonant {
namespace {

// On a card the first step runs plainly and the second is captured.
constexpr Index warmup_steps = 3;

const Workload& find_workload(const std::string& name) {
  for (const RecipeFamily& family : recipe_families()) {
    const auto found = std::ranges::find(family.workloads, name, &Workload::name);
    if (found != family.workloads.end()) return *found;
  }
  throw UsageError(fmt::format("there is no workload '{}'; choose one of {}", name, fmt::join(workload_names(), ", ")));
}

SelfTest self_test(const Workload& workload, Device device) {
  constexpr Index steps = warmup_steps + 2;
  const WorkloadRun expected = run_workload(workload, cpu, steps), found = run_workload(workload, device, steps);
  SelfTest test{workload.name};
  const auto compare = [&](double value, double reference) {
    const double difference = std::abs(value - reference) / std::abs(reference);
    test.difference = std::max(test.difference, std::isfinite(difference) ? difference : INFINITY);
  };
  for (Index step = 0; step < steps; ++step) {
    compare(found.results[step].losses[0].second, expected.results[step].losses[0].second);
    compare(found.results[step].gradient_norm, expected.results[step].gradient_norm);
  }
  test.passed = test.difference < (device.precision == Precision::bf16 ? 3e-2 : 1e-3);
  return test;
}

}  // namespace

WorkloadRun run_workload(const Workload& workload, Device device, Index steps) {
  const std::unique_ptr<Recipe> recipe = make_recipe(Config::from_text(workload.settings, workload.name));
  const CorpusSummary corpus = recipe->invent_corpus(workload);
  recipe->build_model();
  place_model(*recipe, device, nullptr);
  const BucketSampler sampler(corpus.lengths, recipe->train.batch_size, recipe->train.seed);
  StepRunner runner(*recipe);

  WorkloadRun run{.parameters = recipe->parameters.weight_count()};
  Step next = runner.stage(make_step(*recipe, 0, sampler.items(0)));
  for (const Batch& part : next.parts) run.frames_per_step += part.real_frames;
  for (Index done = 1; done <= steps; ++done) {
    const Step step = std::exchange(next, make_step(*recipe, done, sampler.items(done)));
    const Stopwatch stopwatch;
    runner.start(step);
    next = runner.stage(std::move(next));
    run.results.push_back(runner.finish());
    run.seconds.push_back(stopwatch.seconds());
  }
  return run;
}

std::vector<std::string> workload_names() {
  std::vector<std::string> names;
  for (const RecipeFamily& family : recipe_families()) {
    for (const Workload& workload : family.workloads) names.push_back(workload.name);
  }
  return names;
}

Benchmark benchmark(const std::string& workload_name, const std::string& device_request, Index repeats) {
  const Workload& workload = find_workload(workload_name);
  const Device device = announce_device(device_request, Precision::bf16);
  WorkloadRun run = run_workload(workload, device, warmup_steps + repeats);
  if (!std::ranges::all_of(run.results, &StepResult::is_finite))
    throw Error("a step was not finite; `sonant doctor` tests the device");
  std::sort(run.seconds.begin() + warmup_steps, run.seconds.end());
  const double median = run.seconds[warmup_steps + repeats / 2];
  return {1000 * median, static_cast<double>(run.frames_per_step) / median, peak_bytes(device) >> 20, run.parameters};
}

std::vector<SelfTest> self_tests(Device device) {
  std::vector<SelfTest> tests;
  for (const RecipeFamily& family : recipe_families()) {
    for (const Workload& workload : family.self_tests) tests.push_back(self_test(workload, device));
  }
  return tests;
}

}  // namespace sonant
