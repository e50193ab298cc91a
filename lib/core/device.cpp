#include "core/device.h"

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>

#include "core/error.h"
#include "core/gpu/card.h"
#include "core/log.h"
#include "core/threads.h"
#include "core/vectors.h"
#include "core/wording.h"

namespace sonant {
namespace {

int card_number(const std::string& request) {
  if (request == "auto" || request == "cuda") return 0;
  const std::string_view prefix = "cuda:";
  if (request.starts_with(prefix)) {
    int number = 0;
    const char* end = request.data() + request.size();
    const auto [stop, fault] = std::from_chars(request.data() + prefix.size(), end, number);
    if (fault == std::errc() && stop == end && number >= 0) return number;
  }
  throw UsageError(fmt::format("--device {}: not a device; use auto, cpu, cuda or cuda:N", request));
}

}  // namespace

Device select_device(const std::string& request, Precision on_gpu) {
  if (request == "cpu") return cpu;
  const int number = card_number(request);
  try {
    const Precision precision = gpu::open_card(number).has_bf16 ? on_gpu : Precision::fp32;
    const char* setting = std::getenv("SONANT_TUNED_KERNELS");
    const bool is_disabled = setting != nullptr && std::string_view(setting) == "0";
    // The fused GPU kernels multiply in bf16 only.
    return {DeviceKind::cuda, precision, precision == Precision::bf16 && !is_disabled};
  } catch (const Error& missing) {
    if (request != "auto")
      throw UsageError(fmt::format("--device {}: {}, or use --device cpu", request, missing.what()));
    log_info(fmt::format("using the CPU, because {}", missing.what()));
    return cpu;
  }
}

std::string describe(Device device) {
  const std::string precision = std::string(device.precision == Precision::bf16 ? "bf16" : "fp32") +
                                (device.allows_fused_kernels ? ", fused kernels" : "");
  if (device.is_cuda()) {
    const gpu::Card& card = gpu::current_card();
    return fmt::format("cuda:{} ({}, {} GiB, {})", card.number, card.name, card.memory_bytes >> 30, precision);
  }
  return fmt::format("{} ({}, {}, {})", device.is_cpu() ? "cpu" : "rehearsal", counted(thread_count(), "thread"),
                     name_of(vector_level()), precision);
}

}  // namespace sonant
