#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/types.h"

// The limits that Linux's control groups put on this process. `system` is the directory that contains proc/ and sys/.
namespace sonant {

struct Cgroup {
  std::filesystem::path directory;
  bool is_version_2;
};

// This process's groups for `controller`, such as "memory", and all their ancestors. Any of them may set a limit.
std::vector<Cgroup> list_cgroups(std::string_view controller, const std::filesystem::path& system);

// The number on the line of a /proc or /sys file that starts with the word `key`. Without a key, the file's first
// number.
std::optional<Index> read_number(const std::filesystem::path& path, const std::string& key = "");

// The CPU quota in cores, rounded up, as `docker run --cpus` sets it. Without a quota, the maximum int.
int get_cpu_quota(const std::filesystem::path& system = "/");

}  // namespace sonant
