#pragma once

#include <string>

namespace sonant {

// `rehearsal` is the CPU under a GPU's rules, for tests: steps are recorded and replayed, fresh memory holds NaN, and
// the host may not touch a tensor inside a step.
enum class DeviceKind { cpu, cuda, rehearsal };

// Of the operands of products. Everything else is always fp32.
enum class Precision { fp32, bf16 };

struct Device {
  DeviceKind kind = DeviceKind::cpu;
  Precision precision = Precision::fp32;
  // Whether ops may choose their fused GPU kernels. `select_device` sets it, unless SONANT_TUNED_KERNELS is 0.
  bool allows_fused_kernels = false;

  bool is_cpu() const { return kind == DeviceKind::cpu; }
  bool is_cuda() const { return kind == DeviceKind::cuda; }
  bool operator==(const Device&) const = default;
};

inline constexpr Device cpu{};

// From auto, cpu, cuda or cuda:N. `auto` logs why it fell back to the CPU; `cuda` throws, naming what is missing. The
// CPU, and a card without bf16, compute in fp32. A process uses one card.
Device select_device(const std::string& request, Precision on_gpu);

// "cpu (2 threads, avx512, fp32)", "cuda:0 (NVIDIA H100, 79 GiB, bf16)"
std::string describe(Device device);

}  // namespace sonant
