#include "train/cluster.h"

#include <fmt/core.h>
#include <omp.h>

#include <algorithm>
#include <array>

#include "core/threads.h"

namespace sonant {

bool Cluster::any(bool own) {
  double count = own ? 1 : 0;
  sum(std::span(&count, 1));
  return count > 0;
}

std::optional<double> Cluster::from_first(std::optional<double> own) {
  std::array<double, 2> values{};
  if (is_first() && own) values = {1, *own};
  sum(values);
  return values[0] != 0 ? std::optional(values[1]) : std::nullopt;
}

void Cluster::in_first_alone(const std::function<void()>& work) {
  if (is_first()) {
    const int usual = thread_count();
    omp_set_num_threads(std::max(usual, threads_when_alone));
    work();
    omp_set_num_threads(usual);
  }
  wait_for_all();
}

std::optional<Index> Cluster::first_to_differ(const std::string& own) {
  const std::vector<std::string> all = gather(own);
  const auto other = std::ranges::find_if(all, [&](const std::string& bytes) { return bytes != all[0]; });
  return other == all.end() ? std::nullopt : std::optional<Index>(other - all.begin());
}

std::string Cluster::name_of(Index process) const { return fmt::format("process {} on {}", process, hosts[process]); }

Cluster& lone_process() {
  static Cluster alone;
  return alone;
}

}  // namespace sonant
