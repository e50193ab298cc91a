#include "io/lfs_pointer.h"

#include <fmt/core.h>

#include "core/error.h"

namespace sonant {

bool is_lfs_pointer(std::string_view bytes) {
  // The Git LFS specification limits a pointer to fewer than 1,024 bytes, and puts the `version` key first.
  return bytes.size() < 1024 && bytes.starts_with("version https://git-lfs.github.com/spec/") &&
         bytes.contains("\noid sha256:");
}

void check_not_lfs_pointer(const fs::path& path, std::string_view bytes) {
  if (is_lfs_pointer(bytes))
    throw DataError(fmt::format("{}: {}; {}", path.string(), lfs_pointer_problem, lfs_pointer_fix));
}

}  // namespace sonant
