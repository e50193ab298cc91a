#include "train/trainer.h"

#include "support/files.h"
#include "toy_recipe.h"

namespace sonant::test {
namespace {

class Trainers : public testing::Test {
 protected:
  ExitStatus train(ToyRecipe& toy, const ModelFile* checkpoint = nullptr) const {
    const FileLock lock = run.lock();
    if (checkpoint != nullptr) checkpoint->load(toy.parameters, cpu);
    return Trainer(toy, corpus, run, checkpoint).run(run.metrics());
  }

  std::string failure_of(ToyRecipe& toy) const {
    try {
      train(toy);
    } catch (const Error& failure) {
      return failure.what();
    }
    return "";
  }

  TemporaryFolder folder;
  RunFolder run{folder / "run"};
  CorpusSummary corpus{.lengths = {1, 2, 3, 4, 5, 6, 7, 8, 9}};
  ToyRecipe recipe{cpu};
};

TEST_F(Trainers, PatienceCountsFromTheBestValidation) {
  recipe.train.eval_every = 1;
  recipe.train.patience = 3;
  recipe.scores = {5, 6, 6, 4, 4, NAN, 7};
  EXPECT_EQ(train(recipe), ExitStatus::done);
  EXPECT_EQ(run.checkpoint_steps(), std::vector<Index>{7});
  EXPECT_EQ(ModelFile(run.model()).step(), 4);
  EXPECT_EQ(ModelFile(run.model()).number("score"), 4);
}

TEST_F(Trainers, ACheckpointHoldsBothPhasesTheBuffersAndThePatience) {
  ToyRecipe resumed(cpu);
  for (ToyRecipe* toy : {&recipe, &resumed}) {
    toy->train.eval_every = toy->train.save_every = 2;
    toy->train.patience = 2;
  }
  recipe.scores = {1, 2, 3};
  resumed.scores = {3};
  train(recipe);
  const std::string unbroken = read_file(run.checkpoint(6));
  fs::remove(run.checkpoint(6));
  const ModelFile checkpoint(run.checkpoint(4));
  train(resumed, &checkpoint);
  EXPECT_TRUE(read_file(run.checkpoint(6)) == unbroken);
  EXPECT_EQ(resumed.passes.values()[0], 6);
}

TEST_F(Trainers, BadStepsBetweenGoodOnesAreOnlySkipped) {
  recipe.train.max_steps = 30;
  recipe.train.max_bad_steps = 3;
  recipe.spoilt_items = {4};  // in one of each epoch's three steps
  recipe.scores = {1};
  EXPECT_EQ(train(recipe), ExitStatus::done);
  EXPECT_EQ(recipe.passes.values()[0], 20);
}

TEST_F(Trainers, ARunWithoutAFiniteScoreFails) {
  recipe.train.max_steps = 2;
  recipe.scores = {INFINITY};
  EXPECT_TRUE(failure_of(recipe).starts_with("no validation gave a finite error"));
  EXPECT_FALSE(fs::exists(run.model()));
}

TEST_F(Trainers, ModelOfFinalStageReplacesBetterEarlierOne) {
  recipe.train.max_steps = 5;
  recipe.train.eval_every = 1;
  recipe.final_stage_step = 3;
  recipe.scores = {2, 1, 6, 4, 5};
  EXPECT_EQ(train(recipe), ExitStatus::done);
  EXPECT_EQ(ModelFile(run.model()).step(), 4);
}

TEST_F(Trainers, ValidationThatDoesNotFitIsRejectedBeforeStep1) {
  recipe.validation_bytes = Index{1} << 46;
  EXPECT_TRUE(failure_of(recipe).starts_with("out of memory while validating"));
  EXPECT_FALSE(fs::exists(run.metrics()));
}

TEST_F(Trainers, ABatchThatDoesNotFitIsRefusedWithOneThatDoes) {
  recipe.train.batch_size = 8;
  recipe.most_items = 3;
  EXPECT_EQ(failure_of(recipe),
            "out of memory, but 3 at once fit: set train.batch_size=3, or keep the batch with train.accumulate=3");
  recipe.train.accumulate = 3;
  recipe.train.max_steps = 3;
  recipe.scores = {1};
  EXPECT_EQ(failure_of(recipe), "");
}

}  // namespace
}  // namespace sonant::test
