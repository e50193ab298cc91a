#include "data/file_stamp.h"

#include <sys/stat.h>

namespace sonant {

std::optional<FileStamp> stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  // Unsigned, so that an absurd date wraps around.
  const auto nanoseconds = [](const timespec& time) {
    return static_cast<Index>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
  };
  return FileStamp{status.st_size, static_cast<Index>(status.st_ino), nanoseconds(status.st_mtim),
                   nanoseconds(status.st_ctim)};
}

}  // namespace sonant
