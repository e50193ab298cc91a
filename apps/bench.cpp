#include <fmt/core.h>

#include "command.h"
#include "core/wording.h"
#include "train/workloads.h"

namespace sonant::apps {
namespace {

struct Request {
  std::string workload, device;
  Index repeats = 15;
  bool json = false;
};

ExitStatus bench(const Request& request) {
  if (request.workload.empty()) {
    for (const std::string& name : workload_names()) fmt::print("{}\n", name);
    return ExitStatus::done;
  }
  const Benchmark result = benchmark(request.workload, request.device, request.repeats);
  if (request.json) {
    fmt::print(R"({{"workload": "{}", "step_ms": {:.3f}, "items_per_s": {:.0f}, "peak_mib": {}, "parameters": {}}})"
               "\n",
               request.workload, result.step_ms, result.items_per_s, result.peak_mib, result.parameters);
  } else {
    fmt::print("{}: {:.2f} ms per step, {} frames per second, {} MiB at most, {}\n", request.workload, result.step_ms,
               with_commas(static_cast<Index>(result.items_per_s)), with_commas(result.peak_mib),
               counted(result.parameters, "parameter"));
  }
  return ExitStatus::done;
}

}  // namespace

Command bench_command() {
  const auto request = std::make_shared<Request>();
  return {
      "bench",
      "Time the trainer's step on a standard workload",
      "sonant bench resnet-b8 --device cpu",
      {{"WORKLOAD", &request->workload, "A model and a batch size; leave it out to list them", false, workload_names()},
       {.name = "--repeats", .value = &request->repeats, .help = "Steps to take the median of", .least = 1},
       device_argument(request->device),
       json_argument(request->json)},
      [=] { return bench(*request); },
      Group::tools};
}

}  // namespace sonant::apps
