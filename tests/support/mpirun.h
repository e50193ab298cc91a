#pragma once

#include "support/program.h"

namespace sonant::test {

// Empty if the build has no MPI.
std::string mpirun_path();

// Starts `count` processes on this machine, with shared memory and loopback alone. Each first runs the shell command
// `before`, in which $rank is set. MPI's own files go to `folder`.
Conditions under_mpirun(int count, const std::filesystem::path& folder, const std::string& before = "true");

}  // namespace sonant::test

#define SKIP_WITHOUT_MPI() \
  if (sonant::test::mpirun_path().empty()) GTEST_SKIP() << "Open MPI was not found"
