#include "data/output_lock.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "core/error.h"
#include "io/hash.h"

namespace sonant {
namespace {

bool is_open_as(const fs::path& path, const FileDescriptor& file) {
  struct stat named{}, opened{};
  return stat(path.c_str(), &named) == 0 && fstat(file.get(), &opened) == 0 && named.st_ino == opened.st_ino;
}

}  // namespace

OutputLock::OutputLock(const fs::path& directory, const fs::path& file_name)
    : path_(directory / fmt::format(".sonant-lock-{:016x}", hash_bytes(file_name.native()))) {
  for (fs::path missing = resolve_path(directory); !fs::exists(missing); missing = missing.parent_path())
    created_directories_.push_back(missing);
  // The previous owner may remove the lock file between open() and flock().
  while (!file_ || !is_open_as(path_, *file_)) {
    make_folders(directory);
    file_.emplace(path_, O_RDWR | O_CREAT | O_NOFOLLOW, "write");
    if (flock(file_->get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      throw UsageError(fmt::format("another command is writing {}; wait until it ends, or give another --out",
                                   (file_name.empty() ? directory : directory / file_name).string()));
    }
  }
}

OutputLock::~OutputLock() {
  unlink(path_.c_str());
  file_.reset();
  for (const fs::path& directory : created_directories_) rmdir(directory.c_str());
}

fs::path resolve_path(const fs::path& path) {
  fs::path resolved;
  for (const fs::path& component : path.empty() ? fs::current_path() : fs::absolute(path)) {
    if (component.empty() || component == ".") continue;
    resolved = component == ".." ? resolved.parent_path() : resolved / component;
    if (std::error_code error; fs::is_symlink(resolved, error)) {
      if (fs::path target = fs::canonical(resolved, error); !error) resolved = std::move(target);
    }
  }
  return resolved;
}

bool is_within(const fs::path& path, const fs::path& directory) {
  return std::ranges::starts_with(resolve_path(path), resolve_path(directory));
}

}  // namespace sonant
