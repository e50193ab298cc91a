#include <gmock/gmock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "core/error.h"
#include "io/files.h"
#include "io/npy.h"
#include "support/files.h"

namespace {
thread_local int next_close_error = 0;
}

// Replaces the C library's function in this test program, to report a deferred write error as NFS does.
extern "C" int close(int descriptor) {
  const auto result = static_cast<int>(syscall(SYS_close, descriptor));
  if (next_close_error == 0) return result;
  errno = std::exchange(next_close_error, 0);
  return -1;
}

namespace sonant {
namespace {

TEST(CloseError, IsReportedAndKeepsThePreviousFile) {
  const test::TemporaryFolder directory;
  const fs::path path = test::write_bytes(directory / "mel.npy", "previous");
  const auto reports_quota = testing::ThrowsMessage<Error>(testing::HasSubstr("mel.npy: Disk quota exceeded"));
  NpyWriter writer(path, {1});
  next_close_error = EDQUOT;
  EXPECT_THAT([&] { writer.commit(); }, reports_quota);
  EXPECT_EQ(test::read_bytes(path), "previous");
  next_close_error = EDQUOT;
  EXPECT_THAT([&] { append_to_file(path, "row"); }, reports_quota);
}

}  // namespace
}  // namespace sonant
