#include "train/job.h"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <future>
#include <map>
#include <ranges>
#include <set>
#include <sstream>

#include "core/cgroups.h"
#include "core/log.h"
#include "core/threads.h"
#include "io/files.h"
#include "io/scalars.h"
#include "train/cards.h"
#include "train/mpi.h"

namespace sonant {
namespace {

constexpr const char* mpirun_variable = "OMPI_COMM_WORLD_SIZE";
constexpr const char* srun_variable = "SLURM_STEP_NUM_TASKS";

struct Launch {
  std::string variable;
  Index processes = 1;
};

// mpirun comes first, since within Slurm it starts its own helpers with srun. SLURM_NTASKS would not do: the batch
// script has it too.
Launch find_launch() {
  for (const char* variable : {mpirun_variable, "PMI_SIZE", srun_variable}) {
    if (const char* value = std::getenv(variable)) return {variable, parse_integer(value).value_or(1)};
  }
  return {};
}

std::string way_to_run_apart(const Launch& launch) {
  return fmt::format("to run a separate command in each, set {}=1 for it", launch.variable);
}

std::unique_ptr<MpiCluster> join(const Launch& launch) try {
  // Without PMIx, MPI_Init aborts with a message about Open MPI's build. `srun --mpi=pmi2` also sets PMI_SIZE.
  const bool is_started_by_srun = launch.variable != mpirun_variable && std::getenv(srun_variable) != nullptr;
  if (is_started_by_srun && std::getenv("PMIX_RANK") == nullptr)
    throw Error("srun gave them no way to connect; use srun --mpi=pmix, or mpirun");
  std::unique_ptr<MpiCluster> cluster = start_mpi();
  if (cluster->size == launch.processes) return cluster;
  const Index connected = cluster->size;
  cluster->leave();
  throw Error(
      fmt::format("MPI connects only {}; start them with Open MPI's mpirun, or with srun --mpi=pmix", connected));
} catch (const Error& failure) {
  throw UsageError(fmt::format("this is one of {} processes that were started together, but {}\n  {}", launch.processes,
                               failure.what(), way_to_run_apart(launch)));
}

void find_neighbours(Cluster& cluster) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  cluster.hosts = cluster.gather(host.data());
  cluster.local_rank = std::count(cluster.hosts.begin(), cluster.hosts.begin() + cluster.rank, host.data());
  cluster.local_size = std::ranges::count(cluster.hosts, host.data());
}

void expect_same_arguments(Cluster& cluster, const Launch& launch) {
  const std::string words = read_file("/proc/self/cmdline");
  if (const std::optional<Index> other = cluster.first_to_differ(words.substr(words.find('\0')))) {
    throw UsageError(fmt::format("{} has other arguments than the first; give every process the same, or, {}",
                                 cluster.name_of(*other), way_to_run_apart(launch)));
  }
}

// The cores of the calling thread's affinity mask.
std::vector<int> get_allowed_cores() {
  cpu_set_t mask{};
  sched_getaffinity(0, sizeof mask, &mask);
  return std::views::iota(0, CPU_SETSIZE) | std::views::filter([&](int core) { return CPU_ISSET(core, &mask); }) |
         std::ranges::to<std::vector>();
}

// The cores that this process could use if its launcher had not bound it. The kernel limits a requested affinity mask
// to the process's cpuset, so a temporary thread requests every core.
int count_unbound_cores() {
  return std::async(std::launch::async,
                    [] {
                      cpu_set_t mask;
                      std::memset(&mask, 0xff, sizeof mask);
                      sched_setaffinity(0, sizeof mask, &mask);
                      return std::min(static_cast<int>(get_allowed_cores().size()), get_cpu_quota());
                    })
      .get();
}

void share_cores(Cluster& cluster, const Launch& launch) {
  const std::vector<std::string> lists = cluster.gather(fmt::format("{}", fmt::join(get_allowed_cores(), " ")));
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return;
  std::vector<std::vector<int>> cores_by_local_rank;
  for (const auto& [host, list] : std::views::zip(cluster.hosts, lists)) {
    if (host != cluster.hosts[cluster.rank]) continue;
    std::istringstream cores(list);
    cores_by_local_rank.push_back(std::views::istream<int>(cores) | std::ranges::to<std::vector>());
  }
  cluster.threads_when_alone = thread_count();
  const int quota_per_rank = std::max(get_cpu_quota() / static_cast<int>(cluster.local_size), 1);
  omp_set_num_threads(std::min(fair_thread_count(cores_by_local_rank, cluster.local_rank), quota_per_rank));

  const auto used_core_count = std::ssize(cores_by_local_rank | std::views::join | std::ranges::to<std::set>());
  const int unbound_core_count = count_unbound_cores();
  if (launch.variable == mpirun_variable && 2 * used_core_count <= unbound_core_count) {
    log_warning(fmt::format("mpirun has bound the processes to {} of {} cores; `mpirun --bind-to none` frees the rest",
                            used_core_count, unbound_core_count));
  }
}

ExitStatus end_with(MpiCluster& cluster, const Launch& launch, Error failure) {
  if (!cluster.is_first()) {
    failure = Error(fmt::format("{}: {}", cluster.name_of(cluster.rank), failure.what()), failure.status());
    cluster.send_to_first(failure);
  }
  set_silent(false);
  show_status("");
  log_error(failure.what());
  std::fflush(stdout);
  // mpirun ends the others by itself, and has a misleading report of an abort.
  if (launch.variable != mpirun_variable) cluster.abort(failure.status());
  return failure.status();
}

}  // namespace

ExitStatus run_together(const std::function<ExitStatus(Cluster&)>& command) {
  const Launch launch = find_launch();
  if (launch.processes <= 1) return command(lone_process());
  const std::unique_ptr<MpiCluster> cluster = join(launch);
  set_silent(!cluster->is_first());
  find_neighbours(*cluster);
  try {
    expect_same_arguments(*cluster, launch);
    share_cores(*cluster, launch);
    const ExitStatus status = command(*cluster);
    cluster->leave();
    return status;
  } catch (const std::exception& failure) {
    return end_with(*cluster, launch, as_error(failure));
  }
}

ExitStatus run_once(const std::function<ExitStatus()>& command) {
  return run_together([&](Cluster& cluster) {
    ExitStatus status = ExitStatus::done;
    cluster.in_first_alone([&] { status = command(); });
    return status;
  });
}

Error as_error(const std::exception& failure) {
  if (const auto* known = dynamic_cast<const Error*>(&failure)) return *known;
  return Error(dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ? "out of memory" : failure.what());
}

int fair_thread_count(const std::vector<std::vector<int>>& all, Index own) {
  std::map<int, int> users;
  for (const std::vector<int>& cores : all) {
    for (const int core : cores) ++users[core];
  }
  double share = 1e-6;  // so that thirds add up
  for (const int core : all[own]) share += 1.0 / users[core];
  return std::max(static_cast<int>(share), 1);
}

std::vector<std::pair<std::string, std::string>> cluster_report() {
  const auto state = [](std::string (*version)()) -> std::string {
    try {
      return version();
    } catch (const Error& missing) {
      return missing.what();
    }
  };
  return {{"MPI", state(mpi_version)}, {"NCCL", state(gpu::nccl_version)}};
}

}  // namespace sonant
