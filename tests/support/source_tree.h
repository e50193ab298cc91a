#pragma once

#include <filesystem>

namespace sonant::test {

// A file or folder of the checkout that the tests were built from, such as "configs".
std::filesystem::path in_source_tree(const std::filesystem::path& name);

}  // namespace sonant::test
