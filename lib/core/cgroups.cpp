#include "core/cgroups.h"

#include <algorithm>
#include <fstream>
#include <limits>
#include <sstream>

namespace sonant {

namespace fs = std::filesystem;

std::vector<Cgroup> list_cgroups(std::string_view controller, const fs::path& system) {
  std::vector<Cgroup> cgroups;
  std::ifstream file(system / "proc/self/cgroup");
  for (std::string id, controllers, name;
       std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, name);) {
    const bool is_version_2 = controllers.empty();
    if (!is_version_2 && !("," + controllers + ",").contains("," + std::string(controller) + ",")) continue;
    const fs::path mount = system / "sys/fs/cgroup" / (is_version_2 ? "" : controller);
    for (fs::path group = fs::path(name).relative_path(); !group.empty(); group = group.parent_path())
      cgroups.push_back({mount / group, is_version_2});
    cgroups.push_back({mount, is_version_2});
  }
  return cgroups;
}

std::optional<Index> read_number(const fs::path& path, const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    std::string word;
    if (!key.empty()) words >> word;
    if (Index number = 0; word == key && words >> number) return number;
  }
  return std::nullopt;
}

int get_cpu_quota(const fs::path& system) {
  Index core_count = std::numeric_limits<int>::max();
  for (const auto& [directory, is_version_2] : list_cgroups("cpu", system)) {
    // Both are in microseconds. A group without a quota has "max" in version 2, and -1 in version 1.
    Index quota = 0, period = 0;
    if (is_version_2) {
      std::ifstream(directory / "cpu.max") >> quota >> period;
    } else {
      quota = read_number(directory / "cpu.cfs_quota_us").value_or(0);
      period = read_number(directory / "cpu.cfs_period_us").value_or(0);
    }
    if (quota > 0 && period > 0) core_count = std::min(core_count, divide_up(quota, period));
  }
  return static_cast<int>(core_count);
}

}  // namespace sonant
