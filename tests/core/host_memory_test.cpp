#include "core/host_memory.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/backend.h"
#include "core/bus_errors.h"
#include "core/tensor.h"
#include "support/files.h"

namespace sonant::test {
namespace {

TEST(HostMemory, IsTheLeastThatTheMachineAndItsGroupsAllow) {
  const TemporaryFolder system;
  write_bytes(system / "proc/meminfo", "MemTotal: 900 kB\nMemAvailable: 90 kB\nSwapFree: 10 kB\n");
  EXPECT_EQ(available_host_bytes(1, system.path()), 102'400);
  EXPECT_EQ(available_host_bytes(4, system.path()), 25'600);

  write_bytes(system / "proc/self/cgroup", "5:cpu:/other\n4:memory:/outside\n0::/job/step\n");
  write_bytes(system / "sys/fs/cgroup/job/step/memory.max", "max\n");
  write_bytes(system / "sys/fs/cgroup/job/memory.max", "9000\n");
  write_bytes(system / "sys/fs/cgroup/job/memory.current", "8000\n");
  write_bytes(system / "sys/fs/cgroup/job/memory.stat", "anon 1000\ninactive_file 4000\nactive_file 3000\n");
  EXPECT_EQ(available_host_bytes(1, system.path()), 8000);

  // A container sees its own group at the top, whatever its name.
  write_bytes(system / "sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
  write_bytes(system / "sys/fs/cgroup/memory/memory.usage_in_bytes", "4000\n");
  write_bytes(system / "sys/fs/cgroup/memory/memory.stat", "active_file 1\ntotal_active_file 500\n");
  EXPECT_EQ(available_host_bytes(1, system.path()), 1500);
}

TEST(HostMemory, ALimitAndADryRunEndWithTheirScope) {
  const Tensor values = Tensor::from(std::vector{1.0F}, cpu);
  const Shape large{Index{1} << 28};
  {
    const HostMemoryLimit limit(1 << 20);
    const DryRun dry;
    EXPECT_THROW(Tensor::empty(large, cpu), OutOfMemory);
    values.clear();
  }
  EXPECT_EQ(values.values()[0], 1);
  EXPECT_NO_THROW(Tensor::empty(large, cpu));
  values.clear();
  EXPECT_EQ(values.values()[0], 0);
}

TEST(BusErrors, NameTheFileThatWasCutShort) {
  const TemporaryFolder folder;
  const auto read_past_the_end = [path = write_bytes(folder / "a file", "bytes")] {
    explain_bus_errors();
    const void* bytes = mmap(nullptr, 1, PROT_READ, MAP_SHARED, fileno(std::fopen(path.c_str(), "r")), 0);
    std::filesystem::resize_file(path, 0);
    return *static_cast<const volatile char*>(bytes);
  };
  GTEST_FLAG_SET(death_test_style, "fast");
  EXPECT_EXIT(read_past_the_end(), testing::ExitedWithCode(1), "error: /.*/a file was cut short");
}

}  // namespace
}  // namespace sonant::test
