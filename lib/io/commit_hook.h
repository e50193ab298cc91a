#pragma once

#include <functional>

#include "io/files.h"

namespace sonant {

// Intercepts the last step of AtomicFile::commit, on the committing thread. `temporary` holds the complete contents,
// and `rename_file` moves it to `path`. A hook that throws before it calls `rename_file` leaves `path` unchanged.
using CommitHook =
    std::function<void(const fs::path& temporary, const fs::path& path, const std::function<void()>& rename_file)>;

// Installs the hook of this process and returns the previous one, or an empty function. No other thread may commit a
// file during the call.
CommitHook exchange_commit_hook(CommitHook hook);

}  // namespace sonant
