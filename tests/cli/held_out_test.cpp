#include <nlohmann/json.hpp>

#include <sstream>

#include "cli/tiny_workspace.h"

namespace sonant::test {
namespace {

class HeldOut : public TinyWorkspace {};

SUITE_FOR_EACH_RECIPE(HeldOutOfEachRecipe, HeldOut);

// A larger data.valid_share selects the run's held-out items and some of its training items.
TEST_P(HeldOutOfEachRecipe, EvaluateOmitsTrainedItemsWhateverTheSeed) {
  fs::remove(at("tiny/words/dev.txt"));
  ASSERT_TRUE(run(training(GetParam(), {"data.valid_share=0.2"})).is(0));
  const Json held_out = json_of({"evaluate", "run", "train.seed=5"});
  EXPECT_EQ(held_out.at("name"), "valid");

  const Outcome outcome = run({"evaluate", "run", "data.valid_share=0.5", "--json"});
  ASSERT_TRUE(outcome.is(0, {"warning: the model was trained on", "--include-trained"}));
  const Json filtered = Json::parse(outcome.output);
  EXPECT_EQ(filtered.at("items"), held_out.at("items"));
  EXPECT_EQ(filtered.at("metrics"), held_out.at("metrics"));
  EXPECT_GE(filtered.at("left_out"), filtered.at("trained_items"));

  const Json all = json_of({"evaluate", "run", "data.valid_share=0.5", "--include-trained"});
  EXPECT_EQ(all.at("name"), "valid+train");
  EXPECT_GT(all.at("items"), held_out.at("items"));
  EXPECT_TRUE(run({"evaluate", "run", "data.split_seed=2"}).is(2, {"data.split_seed is 2", "trained with 1"}));
}

TEST_F(HeldOut, CopiedModelRecognisesRenamedTrainingRecordings) {
  write_bytes(at("tiny/speech/valid.csv"), "extra|a hen\n");
  add_speech("tiny/speech/wavs/extra.wav");
  ASSERT_TRUE(
      run(training("transducer", {"data.train=metadata.csv", "data.valid=valid.csv", "data.on_error=skip"})).is(0));
  fs::copy(at("run/model.safetensors"), at("copy.safetensors"));
  write_bytes(at("other/wavs/a.flac"), text_of("tiny/speech/wavs/s3.flac"));
  write_bytes(at("other/test.csv"), "a|a fox\nmissing|a hen\n");
  const Json result =
      json_of({"evaluate", "copy.safetensors", "data.root=other", "data.train=", "data.valid=", "data.test=test.csv"});
  EXPECT_EQ(result.at("name"), "train");
  EXPECT_EQ(result.at("trained_items"), 1);
  EXPECT_EQ(result.at("left_out"), 1);
}

TEST_F(HeldOut, CheckpointOfFormat1IsCheckedForTrainedItems) {
  for (const std::string recipe : {"tacotron2", "transducer", "hifigan"}) {
    const Json result = json_of({"evaluate", "tiny/format1/" + recipe + "-checkpoint.safetensors",
                                 "data.root=tiny/speech", "data.valid_share=0.5"});
    EXPECT_GT(result.at("trained_items"), 0) << recipe;
  }
}

TEST_F(HeldOut, SplitOfEarlierReleaseFollowsItsTrainSeed) {
  ASSERT_TRUE(run(training("transducer", {"train.seed=3", "data.split_seed=3", "data.valid_share=0.3"})).is(0));
  std::string config = text_of("run/config.yaml");
  const std::string line = "  split_seed: 3\n";
  write_bytes(at("run/config.yaml"), config.erase(config.find(line), line.size()));
  EXPECT_TRUE(run({"resume", "run", "train.max_steps=5"}).is(0));
  EXPECT_TRUE(contains(text_of("run/config.yaml"), line));
}

class ResumedRun : public TinyWorkspace {};

TEST_F(ResumedRun, IgnoresOrderOfRows) {
  const Words recipes{"tacotron2", "transducer", "hifigan"};
  for (const std::string& recipe : recipes) ASSERT_TRUE(run(training(recipe, {"train.keep_every=2"}, recipe)).is(0));
  std::string reversed;
  std::istringstream rows(text_of("tiny/speech/metadata.csv"));
  for (std::string row; std::getline(rows, row);) reversed.insert(0, row + '\n');
  write_bytes(at("tiny/speech/metadata.csv"), reversed);
  for (const std::string& recipe : recipes) {
    ASSERT_TRUE(run({"resume", checkpoint(2, recipe), "--out", recipe + "-branch"}).is(0));
    EXPECT_TRUE(tensors_of(checkpoint(4, recipe + "-branch")) == tensors_of(checkpoint(4, recipe))) << recipe;
  }
}

TEST_F(ResumedRun, KeepsPermanentCheckpointsOfEarlierIntervals) {
  ASSERT_TRUE(run(training("tagger", {"train.max_steps=7", "train.keep_every=3", "train.keep_last=1"})).is(0));
  ASSERT_TRUE(run({"resume", "run", "train.max_steps=11", "train.keep_every=10"}).is(0));
  ASSERT_TRUE(run({"resume", "run", "train.max_steps=12", "train.keep_every=0"}).is(0));
  EXPECT_EQ(files_in("run/checkpoints"), (Words{"step-00000003.safetensors", "step-00000006.safetensors",
                                                "step-00000010.safetensors", "step-00000012.safetensors"}));
}

TEST_F(ResumedRun, AcceptsMovedLexiconAndRejectsAnother) {
  write_bytes(at("first.dict"), "hen HH EH1 N\n");
  ASSERT_TRUE(run(training("tacotron2", {"text.lexicon=first.dict"})).is(0));
  fs::rename(at("first.dict"), at("moved.dict"));
  write_bytes(at("other.dict"), "hen N EH1 HH\n");
  for (const char* setting : {"text.lexicon=other.dict", "text.lexicon=", "text.symbols=nvidia"})
    EXPECT_TRUE(run({"resume", "run", setting}).is(2, {"was trained with and stores", "--init-from"})) << setting;
  EXPECT_TRUE(run({"resume", "run", "text.lexicon=moved.dict", "train.max_steps=5"}).is(0));
  write_bytes(at("moved.dict"), "hen HH AA1 N\n");
  EXPECT_TRUE(run({"resume", "run"}).is(0, {"warning: text.lexicon", "has been edited"}));
}

}  // namespace
}  // namespace sonant::test
