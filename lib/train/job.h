#pragma once

#include <string>
#include <utility>
#include <vector>

#include "train/cluster.h"

// A command that mpirun or srun may have started several times. Only the first process prints, and a failure in any
// ends them all with one message.
namespace sonant {

ExitStatus run_together(const std::function<ExitStatus(Cluster&)>& command);

// For work that is not shared out: the others wait for the first process.
ExitStatus run_once(const std::function<ExitStatus()>& command);

// What the user is told of any exception.
Error as_error(const std::exception& failure);

// The threads for a process that may use the cores `all[own]`, on a machine whose processes may use `all`.
int fair_thread_count(const std::vector<std::vector<int>>& all, Index own);

// For `doctor`: MPI and NCCL, each with its version or what is wrong with it.
std::vector<std::pair<std::string, std::string>> cluster_report();

}  // namespace sonant
