#pragma once

#include <filesystem>

#include "core/types.h"

// Linux promises more memory than it has, and kills a process that uses too much of it. So what fits has to be worked
// out beforehand.
namespace sonant {

// What this process can still take, if `sharers` processes take as much: the least that the machine, its control groups
// and its own limits allow. `system` is the folder that holds proc/ and sys/.
Index available_host_bytes(Index sharers, const std::filesystem::path& system = "/");

// Hands back to the system what the CPU's pool is not using.
void release_idle_host_memory();

// While one lives, the CPU's pool throws OutOfMemory rather than grow by more than `more_bytes`.
class HostMemoryLimit {
 public:
  explicit HostMemoryLimit(Index more_bytes);
  ~HostMemoryLimit();
  HostMemoryLimit(const HostMemoryLimit&) = delete;
  HostMemoryLimit& operator=(const HostMemoryLimit&) = delete;
};

// While one lives, the CPU drops what is launched on it, from any thread. A step then allocates all that it would, and
// takes no time.
class DryRun {
 public:
  DryRun();
  ~DryRun();
  DryRun(const DryRun&) = delete;
  DryRun& operator=(const DryRun&) = delete;
};

}  // namespace sonant
