#include "cli/workspace.h"
#include "support/op_check.h"

namespace sonant::test {
namespace {

using Training = Workspace;

TEST_F(Training, LearnsAndLeavesACompleteRunFolder) {
  // At one SNR, the losses of different batches can be compared.
  const Outcome outcome = train({"train.max_steps=60", "train.log_every=20", "train.eval_every=40",
                                 "train.learning_rate=0.01", "data.min_snr=0", "data.max_snr=0"});
  ASSERT_TRUE(outcome.is(0, {"step 20/60", "validation at step 40", "finished at step 60"}));
  EXPECT_EQ(outcome.output, "");
  EXPECT_FALSE(contains(outcome.messages, "\033")) << "a progress bar off a terminal";
  EXPECT_LT(logged("loss").back(), logged("loss").front() - 0.3);
  EXPECT_EQ(logged_steps("loss"), (std::vector<Index>{20, 40, 60}));
  EXPECT_EQ(logged_steps("valid_si_sdr"), (std::vector<Index>{40, 60}));
  EXPECT_TRUE(contains(text_of("run/train.log"), "device: cpu"));
  EXPECT_TRUE(contains(text_of("run/config.yaml"), "max_steps: 60"));
  EXPECT_TRUE(text_of("run/plots/loss.png").starts_with("\x89PNG"));
  EXPECT_EQ(files_in("run/tensorboard").size(), 1);
  EXPECT_EQ(files_in("run/samples/step-00000040"),
            (Words{"v_hiss_5dB-enhanced.wav", "v_hiss_5dB-noisy.wav", "v_hiss_5dB.png"}));

  ASSERT_TRUE(run({"train", "run/config.yaml", "--out", "again"}).is(0));
  EXPECT_EQ(text_of("again/model.safetensors"), text_of("run/model.safetensors"));
}

TEST_F(Training, AnExistingRunOrFileIsNeverOverwritten) {
  ASSERT_TRUE(train().is(0));
  const std::string model = text_of("run/model.safetensors"), config = text_of("run/config.yaml");
  EXPECT_TRUE(train({"train.seed=2"}).is(2, {"already holds a run", "sonant resume run"}));
  EXPECT_EQ(text_of("run/model.safetensors"), model);
  EXPECT_EQ(text_of("run/config.yaml"), config);

  write_bytes(at("notes/config.yaml"), "mine");
  EXPECT_TRUE(train({}, "notes").is(2, {"would overwrite notes/config.yaml"}));
  EXPECT_TRUE(train({}, "new/../notes").is(2, {"would overwrite", "notes/config.yaml"}));
  EXPECT_EQ(files_in("notes"), Words{"config.yaml"});
  EXPECT_EQ(text_of("notes/config.yaml"), "mine");
}

TEST_F(Training, KeepsTheLastCheckpointsAndTheMultiples) {
  ASSERT_TRUE(train({"train.max_steps=14", "train.save_every=2", "train.keep_last=2", "train.keep_every=5"}).is(0));
  EXPECT_EQ(files_in("run/checkpoints"), (Words{"step-00000005.safetensors", "step-00000010.safetensors",
                                                "step-00000012.safetensors", "step-00000014.safetensors"}));
}

TEST_F(Training, StopsEarlyAndKeepsTheBestModel) {
  // No weight can move, so no validation beats the first.
  ASSERT_TRUE(train({"train.max_steps=100", "train.learning_rate=1e-30", "train.eval_every=2", "train.patience=2"})
                  .is(0, {"stopped early: 2 validations", "finished at step 6", "at step 2, is run/model"}));
  EXPECT_EQ(logged_steps("valid_si_sdr"), (std::vector<Index>{2, 4, 6}));
  EXPECT_TRUE(fs::exists(at(checkpoint(6))));
}

TEST_F(Training, AccumulationGivesTheSameSteps) {
  // The weights stand still, or a last bit of one could tip a ReLU in a later step. Adam's moments show the gradients.
  ASSERT_TRUE(train({"train.learning_rate=1e-30"}, "whole").is(0));
  ASSERT_TRUE(train({"train.learning_rate=1e-30", "train.accumulate=3"}).is(0));
  const Tensors found = tensors_of(checkpoint(4));
  for (const auto& [name, expected] : tensors_of(checkpoint(4, "whole"))) {
    if (!name.starts_with("optimizer.")) continue;
    EXPECT_LT(relative_error(found.at(name), expected), 1e-4) << name;
  }
  for (const char* key : {"loss", "gradient_norm"}) {
    const std::vector<double> whole = logged(key, "whole"), parts = logged(key);
    ASSERT_EQ(parts.size(), 4);
    for (std::size_t step = 0; step < parts.size(); ++step) EXPECT_NEAR(parts[step], whole[step], 1e-4) << key;
  }
}

TEST_F(Training, StepsThatAreNotFiniteStopTheRunAndReplaceNothing) {
  ASSERT_TRUE(train({"train.save_every=1", "train.keep_last=1"}).is(0));
  const std::string model = text_of("run/model.safetensors"), good = text_of(checkpoint(4));
  EXPECT_TRUE(run({"resume", "run", "train.max_steps=50", "train.learning_rate=1e38", "train.max_bad_steps=3",
                   "train.eval_every=1"})
                  .is(1, {"step 6: the loss or its gradient is not finite", "train_clean_speech/s", "train_noise/n",
                          "3 steps in a row"}));
  EXPECT_EQ(logged("skipped_steps"), (std::vector<double>{0, 0, 0, 0, 0, 1, 1}));
  EXPECT_EQ(text_of("run/model.safetensors"), model);
  EXPECT_EQ(text_of(checkpoint(4)), good);
}

TEST_F(Training, InitFromInheritsSizesAndStatisticsAndFreezesByName) {
  ASSERT_TRUE(train({"model.target=xi", "audio.window=64", "audio.hop=32"}, "base").is(0));
  write_bytes(at("tune.yaml"), "recipe: deepxi\ntrain: {max_steps: 3, freeze: [stem, 'blocks.*.taps.weight']}\n");
  add_speech("corpus/train_clean_speech/new.wav");
  ASSERT_TRUE(run({"train", "tune.yaml", "data.root=corpus", "--init-from", "base", "--out", "run"})
                  .is(0, {"752 of them frozen", "starting from the weights and statistics of"}));
  const Tensors before = tensors_of("base/model.safetensors"), after = tensors_of("run/model.safetensors");
  ASSERT_EQ(after.size(), before.size());
  for (const auto& [name, values] : before) {
    const bool stays = name.starts_with("stem.") || name.starts_with("snr.") || name == "blocks.0.taps.weight";
    EXPECT_EQ(after.at(name) == values, stays) << name;
  }
}

TEST_F(Training, InitFromRefusesConflictsWithBothValues) {
  ASSERT_TRUE(train({"model.width=12"}, "base").is(0));
  EXPECT_TRUE(train({"--init-from", "base", "audio.hop=128"})
                  .is(2, {"tiny.yaml:8: model.width is 16", "trained with 12", "the command line: audio.hop is 128",
                          "trained with 256"}));
  EXPECT_TRUE(validate({"train.init_from=base"}).is(2, {"model.width is 16", "trained with 12"}));
  EXPECT_TRUE(train({"--init-from", "nowhere"}).is(2, {"nowhere does not exist"}));
  EXPECT_TRUE(train({"--init-from", "tiny.yaml"}).is(3, {"tiny.yaml"}));
  EXPECT_FALSE(fs::exists(at("run")));
}

}  // namespace
}  // namespace sonant::test
