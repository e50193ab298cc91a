#include "data/output_files.h"

#include <fmt/core.h>
#include <strings.h>

#include "core/error.h"
#include "data/output_lock.h"

namespace sonant {

void check_output_directory(const fs::path& directory) {
  if (const fs::path resolved = resolve_path(directory); fs::exists(resolved) && !fs::is_directory(resolved))
    throw UsageError(fmt::format("{} is a file; --out needs a directory", directory.string()));
}

void check_output_extension(const fs::path& output, const std::string& option, const std::string& extension) {
  if (fs::is_directory(output) || strcasecmp(output.extension().c_str(), extension.c_str()) != 0) {
    throw UsageError(fmt::format("{} is {}, but must name a file that ends in {}", option, output.string(), extension));
  }
}

}  // namespace sonant
