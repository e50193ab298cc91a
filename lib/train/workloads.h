#pragma once

#include <string>
#include <vector>

#include "train/step.h"

// The trainer's step on an invented corpus, for `bench` and `doctor`.
namespace sonant {

struct WorkloadRun {
  std::vector<StepResult> results;
  std::vector<double> seconds;  // of each step
  Index frames_per_step = 0;
  Index parameters = 0;
};

// Each step has another batch, made before the clock starts.
WorkloadRun run_workload(const Workload& workload, Device device, Index steps);

std::vector<std::string> workload_names();

struct Benchmark {
  double step_ms = 0;  // the median
  double items_per_s = 0;
  Index peak_mib = 0;
  Index parameters = 0;
};

Benchmark benchmark(const std::string& workload_name, const std::string& device_request, Index repeats);

struct SelfTest {
  std::string name;
  double difference = 0;  // the largest relative one, in a loss or a gradient norm
  bool passed = false;
};

// Trains each family's small models for a few steps on `device` and on the CPU, and compares them.
std::vector<SelfTest> self_tests(Device device);

}  // namespace sonant
