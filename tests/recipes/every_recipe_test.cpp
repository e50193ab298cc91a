#include "support/op_check.h"
#include "support/source_tree.h"
#include "train/setup.h"
#include "train/workloads.h"

namespace sonant {
namespace {

TEST(ShippedConfigs, AllParseAndAreNamedAfterTheirRecipe) {
  std::set<std::string> recipes;
  for (const fs::directory_entry& file : fs::directory_iterator(test::in_source_tree("configs"))) {
    if (file.path().extension() != ".yaml") continue;
    const std::string recipe = make_recipe(Config::from_file(file.path()))->name;
    EXPECT_TRUE(file.path().stem().string().starts_with(recipe + "_")) << file.path();
    recipes.insert(recipe);
  }
  EXPECT_EQ(recipes.size(), recipe_families().size());
}

TEST(ShippedConfigs, FineTuningLeavesAllThatIsInheritedToTheModel) {
  const Config config = Config::from_file(test::in_source_tree("configs/tacotron2_finetune.yaml"));
  const std::unique_ptr<Recipe> recipe = make_recipe(config);
  for (const Key& key : recipe->schema.keys())
    EXPECT_FALSE(key.is_inherited() && key.name() != "recipe" && config.find(key.name()) != nullptr) << key.name();
}

SUITE_ON_EACH_DEVICE(SelfTests);

TEST_P(SelfTests, PassForEveryRecipe) {
  for (const RecipeFamily& family : recipe_families()) EXPECT_FALSE(family.self_tests.empty()) << family.name;
  for (const SelfTest& test : self_tests(GetParam())) EXPECT_TRUE(test.passed) << test.name << ": " << test.difference;
}

}  // namespace
}  // namespace sonant
