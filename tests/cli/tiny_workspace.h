#pragma once

#include "cli/workspace.h"

namespace sonant::test {

// The names of the configs in tests/tiny, which has one for every recipe.
Words tiny_recipes();

// Adds a copy of tests/tiny, as tiny/.
class TinyWorkspace : public Workspace {
 protected:
  TinyWorkspace();

  static Words training(const std::string& recipe, const Words& settings = {}, const std::string& out = "run") {
    return Words{"train", "tiny/" + recipe + ".yaml", "--out", out} + settings;
  }

  Index newest_step(const std::string& run = "run") const;
};

// A suite that derives from `Base` and runs its TEST_Ps for every recipe.
#define SUITE_FOR_EACH_RECIPE(suite, Base)                                       \
  class suite : public Base, public testing::WithParamInterface<std::string> {}; \
  INSTANTIATE_TEST_SUITE_P(For, suite, testing::ValuesIn(tiny_recipes()), [](const auto& each) { return each.param; })

}  // namespace sonant::test
