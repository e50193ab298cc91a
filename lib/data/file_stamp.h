#pragma once

#include <optional>
#include <string>

#include "core/types.h"

namespace sonant {

// What shows that a file has changed, without reading it.
struct FileStamp {
  Index size = 0, inode = 0;
  Index modified = 0, changed = 0;  // mtime and ctime, in nanoseconds

  bool operator==(const FileStamp&) const = default;
};

// Nothing if the file cannot be reached.
std::optional<FileStamp> stamp_of(const std::string& path);

}  // namespace sonant
