#pragma once

#include <string_view>

#include "io/files.h"

namespace sonant {

// The text of the diagnostic, for readers that report the problem and the fix separately.
inline constexpr const char* lfs_pointer_problem = "the file is a Git LFS pointer, not the data that it refers to";
inline constexpr const char* lfs_pointer_fix = "install Git LFS, and run `git lfs pull` in the file's repository";

// Whether `bytes` are the pointer that a clone without Git LFS contains instead of a large file.
// `bytes` are the entire file, or at least its first 1,024 bytes.
bool is_lfs_pointer(std::string_view bytes);

// Throws a DataError that names `path` and the fix if `bytes`, the contents of `path`, are a Git LFS pointer.
void check_not_lfs_pointer(const fs::path& path, std::string_view bytes);

}  // namespace sonant
