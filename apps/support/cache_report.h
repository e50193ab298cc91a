#pragma once

#include "core/error.h"
#include "io/files.h"

namespace sonant::apps {

// Prints the caches in `root` as a table or as JSON. With `should_prune`, it prunes them first and says what it
// removed.
ExitStatus report_caches(const fs::path& root, bool should_prune, bool as_json);

}  // namespace sonant::apps
