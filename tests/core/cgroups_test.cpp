#include "core/cgroups.h"

#include <gtest/gtest.h>

#include <limits>

#include "support/files.h"

namespace sonant::test {
namespace {

TEST(CpuQuota, IsTheMinimumOverTheCgroupAndItsAncestorsRoundedUp) {
  const TemporaryFolder system;
  write_bytes(system / "proc/self/cgroup", "0::/pod/container\n");
  write_bytes(system / "sys/fs/cgroup/pod/container/cpu.max", "max 100000\n");
  EXPECT_EQ(get_cpu_quota(system.path()), std::numeric_limits<int>::max());
  write_bytes(system / "sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  EXPECT_EQ(get_cpu_quota(system.path()), 3);
  write_bytes(system / "sys/fs/cgroup/cpu.max", "10000 50000\n");
  EXPECT_EQ(get_cpu_quota(system.path()), 1);
}

TEST(CpuQuota, IsReadFromVersion1) {
  const TemporaryFolder system;
  write_bytes(system / "proc/self/cgroup", "6:cpuset:/other\n5:cpu,cpuacct:/docker/abc\n");
  write_bytes(system / "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write_bytes(system / "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  EXPECT_EQ(get_cpu_quota(system.path()), std::numeric_limits<int>::max());
  write_bytes(system / "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "400000\n");
  EXPECT_EQ(get_cpu_quota(system.path()), 4);
}

}  // namespace
}  // namespace sonant::test
