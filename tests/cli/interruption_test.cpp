#include <csignal>

#include "cli/workspace.h"

namespace sonant::test {
namespace {

class Interruption : public Workspace {
 protected:
  static constexpr Index steps = 150;

  const Words settings{"train.max_steps=150", "train.save_every=10", "train.eval_every=100"};
  const Words command = Words{"train", "tiny.yaml", "--out", "run"} + settings;

  // The checkpoint of step 20 begins only once that of step 10 is on disk.
  Outcome interrupt(int signal) const {
    Program program(command, folder.path());
    program.wait_for("step 22/");
    program.send(signal);
    return program.finish();
  }

  void expect_same_end_as_unbroken() const {
    ASSERT_TRUE(train(settings, "unbroken").is(0));
    EXPECT_TRUE(text_of(checkpoint(steps)) == text_of(checkpoint(steps, "unbroken")));
    EXPECT_TRUE(text_of("run/model.safetensors") == text_of("unbroken/model.safetensors"));
    EXPECT_EQ(logged("loss"), logged("loss", "unbroken"));
    EXPECT_EQ(logged("valid_si_sdr"), logged("valid_si_sdr", "unbroken"));
    EXPECT_EQ(files_in("run/checkpoints"), files_in("unbroken/checkpoints"));
  }

  std::string newest_checkpoint() const { return "run/checkpoints/" + files_in("run/checkpoints").back(); }
};

TEST_F(Interruption, CtrlCSavesAndShowsNoValidationFigure) {
  const Outcome stopped = interrupt(SIGINT);
  ASSERT_TRUE(stopped.is(75, {"stopped at step", "sonant resume run"}));
  EXPECT_EQ(newest_checkpoint(), checkpoint(logged_steps("loss").back()));
  for (const char* word : {"si_sdr", " inf", "validation at"}) EXPECT_FALSE(contains(stopped.messages, word)) << word;
  EXPECT_FALSE(contains(text_of("run/metrics.jsonl"), "valid"));
  EXPECT_TRUE(run({"evaluate", "run"}).is(0, {"no best model yet", newest_checkpoint()}));

  ASSERT_TRUE(run({"resume", "run"}).is(0, {"resuming from step"}));
  expect_same_end_as_unbroken();
}

TEST_F(Interruption, ARequeuedJobGoesOnAfterSigterm) {
  Program job(command + Words{"--resume"}, folder.path());
  job.wait_for("step 22/");
  job.send(SIGTERM);
  ASSERT_TRUE(job.finish().is(75));
  ASSERT_TRUE(run(command + Words{"--resume"}).is(0, {"resuming from step"}));
  ASSERT_TRUE(run(command + Words{"--resume"}).is(0, {"the run is complete"}));
  expect_same_end_as_unbroken();
}

TEST_F(Interruption, AKillLeavesNoLockAndLosesNothing) {
  ASSERT_TRUE(interrupt(SIGKILL).is(128 + SIGKILL));
  ASSERT_TRUE(run({"resume", "run"}).is(0, {"resuming from step"}));
  expect_same_end_as_unbroken();
}

TEST_F(Interruption, AFullDiskIsAnErrorThatCanBeResumed) {
  ASSERT_TRUE(interrupt(SIGTERM).is(75));
  const std::string newest = newest_checkpoint();
  // Room for no file, for no log, and for all but a checkpoint.
  for (const rlim_t room : {rlim_t{0}, rlim_t{2000}, rlim_t{fs::file_size(at(newest)) - 100}}) {
    EXPECT_TRUE(run({"resume", "run"}, {.limits = {{RLIMIT_FSIZE, room}}}).is(1, {"cannot write", "File too large"}));
    EXPECT_EQ(newest_checkpoint(), newest);
  }
  ASSERT_TRUE(run({"resume", "run"}).is(0));
  expect_same_end_as_unbroken();
}

TEST_F(Interruption, ADamagedCheckpointFallsBackToTheOneBefore) {
  ASSERT_TRUE(interrupt(SIGTERM).is(75));
  const std::string newest = newest_checkpoint();
  std::string bytes = text_of(newest);
  bytes[bytes.size() / 2] ^= 1;
  write_bytes(at(newest), bytes);
  ASSERT_TRUE(run({"resume", "run"}).is(0, {"warning: " + newest, "falling back to the checkpoint before it"}));
  expect_same_end_as_unbroken();
}

TEST_F(Interruption, ASecondProcessIsRefused) {
  Program first(command, folder.path());
  first.wait_for("step 2/");
  EXPECT_TRUE(run(command).is(2, {"sonant resume run"}));
  EXPECT_TRUE(run(command + Words{"--resume"}).is(2, {"another process is training in run"}));
  EXPECT_TRUE(run({"resume", "run", "train.seed=2"}).is(2, {"another process is training in run"}));
  ASSERT_TRUE(first.finish().is(0));
  expect_same_end_as_unbroken();
}

}  // namespace
}  // namespace sonant::test
