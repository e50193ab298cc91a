#include "core/host_memory.h"

#include <sys/resource.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <string>

#include "core/cgroups.h"

namespace sonant {
namespace {

namespace fs = std::filesystem;

constexpr Index no_limit = std::numeric_limits<Index>::max();

Index machine_room(const fs::path& system) {
  const std::optional<Index> memory = read_number(system / "proc/meminfo", "MemAvailable:");
  return memory ? 1024 * (*memory + read_number(system / "proc/meminfo", "SwapFree:").value_or(0)) : no_limit;
}

struct MemoryFiles {
  const char *limit, *usage, *stat_prefix;
};

constexpr MemoryFiles version_1{"memory.limit_in_bytes", "memory.usage_in_bytes", "total_"};
constexpr MemoryFiles version_2{"memory.max", "memory.current", ""};

Index get_cgroup_available_bytes(const fs::path& system) {
  Index available_bytes = no_limit;
  for (const auto& [directory, is_version_2] : list_cgroups("memory", system)) {
    const MemoryFiles& files = is_version_2 ? version_2 : version_1;
    const std::optional<Index> limit = read_number(directory / files.limit);
    if (!limit) continue;
    // The page cache counts as usage, but the kernel reclaims it.
    Index used_bytes = read_number(directory / files.usage).value_or(0);
    for (const std::string kind : {"active_file", "inactive_file"})
      used_bytes -= read_number(directory / "memory.stat", files.stat_prefix + kind).value_or(0);
    available_bytes = std::min(available_bytes, *limit - std::max<Index>(used_bytes, 0));
  }
  return available_bytes;
}

Index own_room(const fs::path& system, decltype(RLIMIT_AS) resource, const std::string& usage) {
  // Threads that are still to start take addresses that they never fill: a stack and a heap each.
  constexpr Index for_threads = Index{160} << 20;
  rlimit limit{};
  if (getrlimit(resource, &limit) != 0 || limit.rlim_cur >= no_limit) return no_limit;
  return static_cast<Index>(limit.rlim_cur) - 1024 * read_number(system / "proc/self/status", usage).value_or(0) -
         for_threads;
}

}  // namespace

Index available_host_bytes(Index sharers, const fs::path& system) {
  const Index room = std::min({machine_room(system) / sharers, get_cgroup_available_bytes(system) / sharers,
                               own_room(system, RLIMIT_AS, "VmSize:"), own_room(system, RLIMIT_DATA, "VmData:")});
  return std::max<Index>(room, 0);
}

}  // namespace sonant
