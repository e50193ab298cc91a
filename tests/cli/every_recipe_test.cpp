// What every recipe owes its user in training, through the real program.

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "cli/tiny_workspace.h"

namespace sonant::test {
namespace {

class TinyRuns : public TinyWorkspace {
 protected:
  // With a constant rate, a run's steps do not depend on where it ends.
  const Words steady{"train.schedule=constant", "train.learning_rate=1e-3", "train.save_every=3"};
  const Words endless = steady + Words{"train.max_steps=999999", "train.eval_every=999999"};

  // The program gets no further than a page of messages past that step.
  Outcome interrupt(const Words& command, Index step, const std::function<void(Program&)>& act) const {
    Program program(command, folder.path());
    program.wait_for("step " + std::to_string(step) + "/");
    act(program);
    return program.finish();
  }

  void expect_to_end_as_unbroken(const std::string& recipe) const {
    const Index end = newest_step() + 2;
    const Words last{"train.max_steps=" + std::to_string(end)};
    ASSERT_TRUE(run(Words{"resume", "run", "train.max_time="} + last).is(0, {"resuming from step"}));
    ASSERT_TRUE(run(training(recipe, steady + last, "unbroken")).is(0));
    EXPECT_TRUE(tensors_of(checkpoint(end)) == tensors_of(checkpoint(end, "unbroken")));
    EXPECT_EQ(logged("loss"), logged("loss", "unbroken"));
  }

  // Each corpus gains an item with a letter, or a word, that it did not have.
  void add_item() {
    write_audio(at("tiny/speech/wavs/new.flac"), speech_like(6000, 8000, 1), 8000);
    write_bytes(at("tiny/speech/metadata.csv"), text_of("tiny/speech/metadata.csv") + "new|a quiz\n");
    write_bytes(at("tiny/words/train.txt"), text_of("tiny/words/train.txt") + "Quiz B-PER\nsees O\n\n");
  }

  std::vector<fs::path> shards() const {
    std::vector<fs::path> paths;
    for (const std::string& name : fs::exists(at("cache")) ? files_in("cache") : Words{}) {
      if (name.ends_with(".shard")) paths.push_back(at("cache") / name);
    }
    return paths;
  }
};

SUITE_FOR_EACH_RECIPE(EveryRecipe, TinyRuns);

TEST_P(EveryRecipe, EndsBitForBitWhateverStopsIt) {
  const Words resume{"resume", "run"};
  const auto sending = [](int signal) { return [=](const Program& program) { program.send(signal); }; };
  ASSERT_TRUE(interrupt(training(GetParam(), endless), 2, sending(SIGINT)).is(75, {"sonant resume run"}));
  ASSERT_TRUE(interrupt(resume, newest_step() + 7, sending(SIGKILL)).is(128 + SIGKILL));
  ASSERT_TRUE(interrupt(resume, newest_step() + 1, [&](const Program& program) {
                EXPECT_TRUE(run(resume).is(2, {"another process is training in run"}));
                EXPECT_TRUE(run(training(GetParam())).is(2, {"already holds a run", "sonant resume run"}));
                program.send(SIGTERM);
              }).is(75));

  const std::string newest = checkpoint(newest_step());
  const rlim_t room = fs::file_size(at(newest)) - 100;
  EXPECT_TRUE(run(resume, {.limits = {{RLIMIT_FSIZE, room}}}).is(1, {"cannot write", "sonant resume run"}));
  ASSERT_EQ(checkpoint(newest_step()), newest);

  fs::resize_file(at(newest), room);
  EXPECT_TRUE(run(resume + Words{"train.max_time=0.001s"}).is(75, {"warning: " + newest, "falling back"}));
  if (fs::file_size(at(newest)) == room) fs::remove(at(newest));
  expect_to_end_as_unbroken(GetParam());
}

TEST_P(EveryRecipe, OutlivesItsCorpusAndItsCacheInMidRun) {
  ASSERT_TRUE(interrupt(training(GetParam(), endless), 2, [&](Program& program) {
                fs::rename(at("tiny"), at("away"));
                fs::remove_all(at("cache"));
                program.wait_for("step 90/");
                program.send(SIGTERM);
              }).is(75));
  fs::rename(at("away"), at("tiny"));
  expect_to_end_as_unbroken(GetParam());
}

TEST_P(EveryRecipe, PartialBatchesCountAndAnEmptySplitIsFoundFirst) {
  const Outcome outcome = run(training(GetParam(), {"train.batch_size=1000", "train.max_steps=1"}));
  EXPECT_TRUE(outcome.is(0, {"1 to an epoch", "validation at step 1", "best so far"}));
  for (const char* list : {"speech/metadata.csv", "words/train.txt"}) write_bytes(at("tiny") / list, "");
  fs::remove_all(at("tiny/speech/wavs"));
  fs::create_directory(at("tiny/speech/wavs"));
  EXPECT_TRUE(run(training(GetParam(), {}, "empty")).is(3));
  EXPECT_FALSE(fs::exists(at("empty")));
}

TEST_P(EveryRecipe, StepsThatAreNotFiniteReplaceNothing) {
  ASSERT_TRUE(run(training(GetParam(), {"train.save_every=1", "train.keep_last=1"})).is(0));
  const std::string model = text_of("run/model.safetensors"), good = text_of(checkpoint(4));
  const Outcome outcome = run({"resume", "run", "train.max_steps=50", "train.learning_rate=3e38",
                               "train.schedule=constant", "train.max_bad_steps=3"});
  EXPECT_TRUE(outcome.is(1, {"is not finite, so the update was skipped; its items were ", "3 steps in a row"}));
  EXPECT_FALSE(contains(outcome.messages, "its items were \n"));
  EXPECT_TRUE(text_of("run/model.safetensors") == model);
  EXPECT_TRUE(text_of(checkpoint(4)) == good);
}

TEST_P(EveryRecipe, ResumesFromAnywhereButNotAsAnotherRun) {
  const std::map<std::string, std::string> sizes{{"deepxi", "model.width"},
                                                 {"hifigan", "model.channels"},
                                                 {"tacotron2", "model.encoder"},
                                                 {"tagger", "model.lstm"},
                                                 {"transducer", "model.joint"}};
  const std::string& size = sizes.at(GetParam());
  ASSERT_TRUE(run(training(GetParam(), {"train.save_every=2"})).is(0));
  const Tensors unbroken = tensors_of(checkpoint(4));
  EXPECT_TRUE(run({"resume", "run", size + "=32"}).is(2, {size + " is 32", "was trained with"}));
  EXPECT_TRUE(run({"resume", checkpoint(2)}).is(2, {"not the newest checkpoint", "--out"}));
  ASSERT_TRUE(run({"resume", checkpoint(2), "--out", "branch"}).is(0));
  EXPECT_TRUE(tensors_of(checkpoint(4, "branch")) == unbroken);

  for (const Index step : {2, 4}) fs::remove(at(checkpoint(step)));
  ASSERT_TRUE(run({"resume", "run"}).is(0, {"starts again from step 0"}));
  EXPECT_TRUE(tensors_of(checkpoint(4)) == unbroken);
  EXPECT_EQ(logged_steps("loss"), (std::vector<Index>{1, 2, 3, 4}));

  fs::rename(at("tiny"), at("moved"));
  ASSERT_TRUE(run({"train", "moved/" + GetParam() + ".yaml", "--out", "run", "--resume", "train.max_steps=6"})
                  .is(0, {"resuming from step 4", "the learning rate was 0.0025, and is now 0.00333"}));
  EXPECT_GT(logged("learning_rate").back(), 0);

  fs::rename(at("moved"), at("tiny"));
  add_item();
  const bool lacks_symbols = GetParam() == "tacotron2";
  EXPECT_TRUE(run(training(GetParam(), {"--resume", "train.max_steps=8"}))
                  .is(lacks_symbols ? 3 : 2, {"put it back as it was", "--init-from"}));
  const bool has_symbols = GetParam() != "deepxi" && GetParam() != "hifigan";
  EXPECT_TRUE(run(training(GetParam(), {"--init-from", "run"}, "tuned")).is(0, {has_symbols ? "new row" : ""}));
}

TEST_F(TinyRuns, ACacheThatIsDamagedInMidRunSpoilsNoStep) {
  const auto cut_short = [](const fs::path& shard) { fs::resize_file(shard, 100); };
  const auto overwrite = [](const fs::path& shard) {
    const std::string zeros(fs::file_size(shard) / 2, '\0');
    std::fstream(shard, std::ios::in | std::ios::out | std::ios::binary) << zeros;
  };
  ASSERT_TRUE(run(training("deepxi", endless + Words{"train.max_time=0.001s"})).is(75));
  for (const auto& damage : {+cut_short, +overwrite}) {
    const Outcome outcome = interrupt({"resume", "run", "train.max_time="}, newest_step() + 1,
                                      [&](const Program&) { std::ranges::for_each(shards(), damage); });
    ASSERT_TRUE(outcome.is(1, {".shard was ", "while it was in use", "sonant resume"}));
  }
  const Index first = newest_step();
  ASSERT_TRUE(interrupt({"resume", "run"}, first + 1, [&](Program& program) {
                for (const fs::path& shard : shards()) fs::last_write_time(shard, fs::file_time_type::clock::now());
                program.wait_for("step " + std::to_string(first + 90) + "/");
                program.send(SIGTERM);
              }).is(75));
  expect_to_end_as_unbroken("deepxi");
}

TEST_F(TinyRuns, AReadOnlyCacheMattersOnlyIfItLacksSomething) {
  ASSERT_TRUE(run({"preprocess", "tiny/deepxi.yaml"}).is(0));
  const auto set_writable = [&](fs::perm_options how) {
    for (const std::string& name : files_in("cache")) fs::permissions(at("cache") / name, fs::perms::owner_write, how);
  };
  set_writable(fs::perm_options::remove);
  Conditions bound_by_permissions;
  if (geteuid() == 0) bound_by_permissions.launcher = {"/usr/bin/setpriv", "--bounding-set=-dac_override"};
  EXPECT_TRUE(run(training("deepxi"), bound_by_permissions).is(0));
  add_item();
  EXPECT_TRUE(
      run(training("deepxi", {}, "other"), bound_by_permissions).is(1, {"cannot fill the cache", "data.cache"}));
  EXPECT_FALSE(fs::exists(at("other")));
  set_writable(fs::perm_options::add);
}

TEST_F(TinyRuns, WhatDoesNotFitInMemoryIsFoundBeforeStepOne) {
  const Conditions small{.limits = {{RLIMIT_DATA, rlim_t{400} << 20}}};
  if (run({"--version"}, small).status != 0) GTEST_SKIP() << "a sanitizer takes more memory than the limit allows";
  const Words large{"model.blocks=40", "model.width=512", "audio.hop=8", "train.max_steps=1", "train.batch_size=9"};
  const Outcome refused = run(training("deepxi", large), small);
  ASSERT_TRUE(refused.is(1, {"out of memory, but ", "set train.batch_size="}));
  EXPECT_FALSE(fs::exists(at("run")));
  const std::string advice = refused.messages.substr(refused.messages.rfind("train.accumulate="));
  EXPECT_TRUE(run(training("deepxi", large + Words{advice.substr(0, advice.find('\n'))}), small).is(0));

  EXPECT_TRUE(run(training("deepxi", {"model.width=16384", "model.bottleneck=4096"}, "huge"), small)
                  .is(1, {"out of memory: training ", "use a smaller model"}));
}

}  // namespace
}  // namespace sonant::test
