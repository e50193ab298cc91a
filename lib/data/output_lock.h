#pragma once

#include <optional>
#include <vector>

#include "io/files.h"

namespace sonant {

// Excludes other processes from an output. It leaves nothing behind: the destructor removes the lock file, and any
// directory that the constructor created if it is still empty. The lock of a killed process is released.
class OutputLock {
 public:
  // Locks the file `file_name` in `directory`, or the directory if `file_name` is empty. Throws UsageError if another
  // process holds that lock.
  explicit OutputLock(const fs::path& directory, const fs::path& file_name = {});
  ~OutputLock();
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;

 private:
  fs::path path_;
  std::vector<fs::path> created_directories_;  // innermost first
  std::optional<FileDescriptor> file_;
};

// Returns the absolute path without symbolic links that `path` will denote once its missing directories are created.
// fs::weakly_canonical differs in that it resolves no link after the first missing component, as in new/../link.
fs::path resolve_path(const fs::path& path);

// Returns whether `path` is `directory` or lies below it. Neither has to exist.
bool is_within(const fs::path& path, const fs::path& directory);

}  // namespace sonant
