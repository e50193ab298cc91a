#include "cli/workspace.h"

namespace sonant::test {
namespace {

class Resume : public Workspace {
 protected:
  void SetUp() override { ASSERT_TRUE(train({"train.max_steps=6", "train.save_every=2", "train.eval_every=3"}).is(0)); }

  void remove_checkpoints(const std::vector<Index>& steps) const {
    for (const Index step : steps) fs::remove(at(checkpoint(step)));
  }
};

TEST_F(Resume, AnotherModelSizeIsRefused) {
  const std::string config = text_of("run/config.yaml");
  EXPECT_TRUE(run({"resume", "run", "model.width=32"}).is(2, {"model.width is 32", "trained with 16"}));
  EXPECT_TRUE(train({"--resume", "model.blocks=2"}).is(2, {"model.blocks is 2", "trained with 1"}));
  remove_checkpoints({2, 4, 6});
  EXPECT_TRUE(run({"resume", "run", "model.width=32"}).is(2, {"model.width is 32", "model.safetensors", "with 16"}));
  EXPECT_EQ(text_of("run/config.yaml"), config);
}

TEST_F(Resume, AnotherCorpusIsRefusedWithTheDifference) {
  add_speech("corpus/train_clean_speech/s4.wav");
  add_speech("corpus/train_clean_speech/s1.wav");
  fs::remove(at("corpus/train_noise/n2.wav"));
  EXPECT_TRUE(run({"resume", "run", "train.max_steps=8"})
                  .is(2, {"1 item added (speech s4)", "1 item changed (speech s1)", "1 item removed (noise n2)",
                          "--init-from"}));
}

TEST_F(Resume, AMovedCorpusAndRunAreAllowed) {
  const Tensors unbroken = tensors_of(checkpoint(6));
  remove_checkpoints({6});
  fs::rename(at("corpus"), at("moved"));
  fs::rename(at("run"), at("renamed"));
  EXPECT_TRUE(run({"resume", "renamed"}).is(2, {"corpus, which does not exist", "data.root=FOLDER"}));
  ASSERT_TRUE(run({"resume", "renamed", "data.root=moved"}).is(0, {"resuming from step 4"}));
  EXPECT_TRUE(tensors_of(checkpoint(6, "renamed")) == unbroken);
}

TEST_F(Resume, MoreStepsPrintBothRatesAndKeepLearning) {
  ASSERT_TRUE(run({"resume", "run", "train.max_steps=12"})
                  .is(0, {"train.max_steps was 6, and is now 12", "rate was 0.000167, and is now 0.0005"}));
  const std::vector<double> rates = logged("learning_rate");
  ASSERT_EQ(rates.size(), 12);
  EXPECT_DOUBLE_EQ(rates[6], 0.0005);
  EXPECT_GT(rates.back(), 0);
  EXPECT_TRUE(run({"resume", "run", "train.max_steps=3"}).is(2, {"train.max_steps is 3", "has done 12 steps"}));
}

TEST_F(Resume, BeforeAnyCheckpointItStartsAgain) {
  const std::string unbroken = text_of(checkpoint(6));
  remove_checkpoints({2, 4, 6});
  ASSERT_TRUE(run({"resume", "run"}).is(0, {"starts again from step 0"}));
  EXPECT_TRUE(text_of(checkpoint(6)) == unbroken);
  EXPECT_EQ(logged_steps("loss"), (std::vector<Index>{1, 2, 3, 4, 5, 6}));
}

TEST_F(Resume, AnOlderCheckpointNeedsANewFolder) {
  const std::string metrics = text_of("run/metrics.jsonl");
  EXPECT_TRUE(run({"resume", checkpoint(4)}).is(2, {"not the newest checkpoint", "--out"}));
  EXPECT_TRUE(run({"resume", checkpoint(4), "--out", "run"}).is(2, {"not the newest checkpoint"}));
  ASSERT_TRUE(run({"resume", checkpoint(4), "--out", "branch"}).is(0, {"resuming from step 4"}));
  EXPECT_TRUE(text_of(checkpoint(6, "branch")) == text_of(checkpoint(6)));
  EXPECT_EQ(logged("loss", "branch"), logged("loss"));
  EXPECT_EQ(logged_steps("valid_si_sdr", "branch"), (std::vector<Index>{3, 6}));
  EXPECT_EQ(text_of("run/metrics.jsonl"), metrics);
  EXPECT_TRUE(run({"resume", checkpoint(6)}).is(0, {"the run is complete"}));
}

TEST_F(Resume, ACopiedCheckpointTakesNothingFromTheFilesAroundIt) {
  ASSERT_TRUE(train({"model.width=4", "train.max_steps=2"}, "unrelated").is(0));
  write_bytes(at("unrelated/imports/copy.safetensors"), text_of(checkpoint(4)));
  ASSERT_TRUE(run({"resume", "unrelated/imports/copy.safetensors", "--out", "branch"}).is(0));
  EXPECT_EQ(logged_steps("loss", "branch"), (std::vector<Index>{5, 6}));
  EXPECT_TRUE(text_of(checkpoint(4, "branch")) == text_of(checkpoint(4)));
  EXPECT_TRUE(text_of(checkpoint(6, "branch")) == text_of(checkpoint(6)));
}

TEST_F(Resume, LaterRowsAreTrimmedAndTheBestModelStays) {
  const std::string best = text_of("run/model.safetensors");
  remove_checkpoints({4, 6});
  // The weights hardly move from step 2, so they score below the model of step 6.
  ASSERT_TRUE(run({"resume", "run", "train.max_steps=4", "train.learning_rate=1e-30"}).is(0, {"at step 6, is run/"}));
  EXPECT_EQ(logged_steps("loss"), (std::vector<Index>{1, 2, 3, 4}));
  EXPECT_EQ(logged_steps("valid_si_sdr"), (std::vector<Index>{3, 4}));
  EXPECT_FALSE(fs::exists(at("run/samples/step-00000006")));
  EXPECT_TRUE(text_of("run/model.safetensors") == best);
}

TEST_F(Resume, ADamagedBestModelIsMadeAgain) {
  const std::string best = text_of("run/model.safetensors");
  write_bytes(at("run/model.safetensors"), best.substr(0, 2000));
  for (const std::string out : {"branch", "run"}) {
    ASSERT_TRUE(run({"resume", "run", "--out", out}).is(0, {"warning: run/model.safetensors", "new best model"}));
    EXPECT_TRUE(text_of(out + "/model.safetensors") == best);
  }
}

TEST_F(Resume, WhatCannotBeResumedSaysWhy) {
  EXPECT_TRUE(run({"resume", "corpus"}).is(2, {"corpus holds no run"}));
  EXPECT_TRUE(run({"resume", "run/model.safetensors"}).is(2, {"without an optimiser", "--init-from"}));
  for (const Index step : {2, 4, 6}) write_bytes(at(checkpoint(step)), "");
  EXPECT_TRUE(run({"resume", "run"}).is(3, {"every checkpoint in run/checkpoints is damaged"}));
}

}  // namespace
}  // namespace sonant::test
