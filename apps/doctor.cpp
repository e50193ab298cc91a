#include <fmt/core.h>

#include "audio/libraries.h"
#include "command.h"
#include "core/gpu/card.h"
#include "train/job.h"
#include "train/workloads.h"

namespace sonant::apps {
namespace {

void print_row(const std::string& name, const std::string& value) { fmt::print("{:<10} {}\n", name, value); }

ExitStatus doctor(const std::string& device_request) {
  print_row("sonant", SONANT_VERSION);
  print_row("CPU", describe(cpu));
  print_row("audio", audio_libraries());
  for (const auto& [name, state] : gpu::component_report()) print_row(name, state);
  for (const auto& [name, state] : cluster_report()) print_row(name, state);
  std::fflush(stdout);

  const Device device = select_device(device_request, Precision::bf16);
  print_row("device", describe(device));
  if (device.is_cpu()) {
    print_row("self-test", "not run: it compares a GPU with the CPU");
    return ExitStatus::done;
  }
  bool passed = true;
  for (const SelfTest& test : self_tests(device)) {
    print_row("self-test", fmt::format("{}: {} (differs from the CPU by {:.1e})", test.name,
                                       test.passed ? "passed" : "FAILED", test.difference));
    passed = passed && test.passed;
  }
  if (!passed) throw Error("the GPU disagrees with the CPU; use --device cpu, and report this output");
  return ExitStatus::done;
}

}  // namespace

Command doctor_command() {
  const auto device = std::make_shared<std::string>();
  return {"doctor",
          "Show versions and devices, and test the GPU against the CPU",
          "sonant doctor --device cuda:1",
          {device_argument(*device)},
          [=] { return doctor(*device); },
          Group::tools};
}

}  // namespace sonant::apps
