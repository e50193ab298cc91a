#include "data/cache_access.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/error.h"

namespace sonant {

void create_cache_directory(const fs::path& directory) {
  make_folders(directory.parent_path());
  // A directory inherits the setgid bit, so the bit alone does not show that anyone chose to share it.
  constexpr fs::perms shared = fs::perms::set_gid | fs::perms::group_write;
  const bool is_shared = (fs::status(directory.parent_path()).permissions() & shared) == shared;
  if (mkdir(directory.c_str(), is_shared ? 0770 : 0700) == 0 || errno == EEXIST) return;
  throw Error(fmt::format("cannot create the directory {}: {}", directory.string(), std::strerror(errno)));
}

CacheUsage::CacheUsage(const fs::path& directory)
    : descriptor_(open((directory / cache_usage_name).c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) return;
  flock(descriptor_, LOCK_SH);
  futimens(descriptor_, nullptr);
}

CacheUsage::~CacheUsage() {
  if (descriptor_ < 0) return;
  futimens(descriptor_, nullptr);
  close(descriptor_);
}

}  // namespace sonant
