#include "support/source_tree.h"

namespace sonant::test {

std::filesystem::path in_source_tree(const std::filesystem::path& name) { return SONANT_SOURCE_TREE / name; }

}  // namespace sonant::test
