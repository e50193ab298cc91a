#include "cli/tiny_workspace.h"

#include <algorithm>

#include "support/source_tree.h"

namespace sonant::test {

Words tiny_recipes() {
  Words recipes;
  for (const fs::path& path : fs::directory_iterator(in_source_tree("tests/tiny"))) {
    if (path.extension() == ".yaml") recipes.push_back(path.stem());
  }
  std::ranges::sort(recipes);
  return recipes;
}

TinyWorkspace::TinyWorkspace() { fs::copy(in_source_tree("tests/tiny"), at("tiny"), fs::copy_options::recursive); }

Index TinyWorkspace::newest_step(const std::string& run) const {
  const std::string name = files_in(run + "/checkpoints").back();
  return std::stoll(name.substr(name.find('-') + 1));
}

}  // namespace sonant::test
