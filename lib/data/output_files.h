#pragma once

#include <string>

#include "io/files.h"

// Checks of the paths that a command is told to write. OutputGuard decides which existing files it may replace.
namespace sonant {

// Throws UsageError if `directory` exists and is not a directory.
void check_output_directory(const fs::path& directory);

// Throws UsageError unless `output`, the value of `option`, is a file name that ends in `extension`.
void check_output_extension(const fs::path& output, const std::string& option, const std::string& extension);

}  // namespace sonant
