#include <nlohmann/json.hpp>

#include "cli/workspace.h"

namespace sonant::test {
namespace {

using CacheCommand = Workspace;

TEST_F(CacheCommand, ListsAndPrunesCaches) {
  ASSERT_TRUE(run({"preprocess", "tiny.yaml"}).is(0));
  EXPECT_TRUE(contains(run({"cache"}).output, "corpus/train_clean_speech"));
  EXPECT_TRUE(run({"cache", "--prune"}).is(0, {"removed 0 caches"}));
  EXPECT_GT(json_of({"cache", "cache/sonant"}).at("caches").at(0).at("bytes"), 100'000);
  fs::remove_all(at("corpus"));
  EXPECT_TRUE(run({"cache", "--prune"}).is(0, {"(gone)", "removed 1 cache"}));
  EXPECT_TRUE(json_of({"cache"}).at("caches").empty());
  EXPECT_TRUE(run({"cache", "missing"}).is(2, {"missing is not a directory"}));
}

}  // namespace
}  // namespace sonant::test
