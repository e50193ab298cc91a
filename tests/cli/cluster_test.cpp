#include <sched.h>

#include <csignal>
#include <thread>

#include "cli/tiny_workspace.h"
#include "core/cgroups.h"
#include "support/mpirun.h"

namespace sonant::test {
namespace {

Index times_in(const std::string& text, const std::string& phrase) {
  Index count = 0;
  for (std::size_t at = 0; (at = text.find(phrase, at)) != std::string::npos; ++at) ++count;
  return count;
}

class Cluster : public TinyWorkspace {
 protected:
  void SetUp() override { SKIP_WITHOUT_MPI(); }

  Conditions on(int processes, const std::string& before = "true") const {
    return under_mpirun(processes, folder.path(), "echo $$ >pid$rank; " + before);
  }
  void send(int signal, int rank) const { kill(std::stoi(text_of("pid" + std::to_string(rank))), signal); }

  // The second process works in other/, which starts as a copy of tiny/ and shares the run folder.
  Conditions with_own_files() const {
    fs::create_directory(at("other"));
    fs::copy(at("tiny"), at("other/tiny"), fs::copy_options::recursive);
    fs::create_directory_symlink(at("run"), at("other/run"));
    return on(2, "[ $rank = 0 ] || cd other");
  }

  void expect_one_error(const Outcome& outcome, int status, const Words& phrases) const {
    EXPECT_TRUE(outcome.is(status, phrases));
    EXPECT_EQ(times_in(outcome.messages, phrases[0]), 1) << outcome.messages;
  }

  void expect_same_steps(const std::string& one, const std::string& other, std::size_t steps) const {
    for (const char* key : {"loss", "gradient_norm"}) {
      const std::vector<double> expected = logged(key, one), found = logged(key, other);
      ASSERT_EQ(expected.size(), steps);
      ASSERT_EQ(found.size(), steps);
      for (std::size_t step = 0; step < steps; ++step) EXPECT_NEAR(found[step], expected[step], 1e-4) << key << step;
    }
  }

  // Goes on from the newest checkpoint in one process, and compares with a run that had one all along.
  void expect_to_resume_alone() const {
    const Index end = newest_step() + 2;
    const Words settings{"train.schedule=constant", "train.learning_rate=1e-4",
                         "train.max_steps=" + std::to_string(end)};
    ASSERT_TRUE(run(Words{"resume", "run"} + settings).is(0, {"resuming from step"}));
    ASSERT_TRUE(run(training("tagger", settings, "alone")).is(0));
    expect_same_steps("alone", "run", end);
  }

  const Words endless = training("tagger", {"train.schedule=constant", "train.learning_rate=1e-4",
                                            "train.max_steps=9999999", "train.save_every=5"});
};

SUITE_FOR_EACH_RECIPE(TwoProcesses, Cluster);

TEST_P(TwoProcesses, TrainAndResumeWithIdenticalWeights) {
  const Words settings{"train.max_steps=6", "train.eval_every=1", "train.save_every=3"};
  const Outcome whole = run(training(GetParam(), settings), on(2));
  ASSERT_TRUE(whole.is(0, {"2 processes on 1 machine"}));
  EXPECT_EQ(times_in(whole.messages, "finished at step 6"), 1);
  EXPECT_EQ(logged_steps("loss"), (std::vector<Index>{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(logged("skipped_steps"), std::vector<double>(6));

  const Outcome resumed = run({"resume", checkpoint(3), "--out", "branch"}, on(2));
  ASSERT_TRUE(resumed.is(0, {"resuming from step 3"}));
  EXPECT_TRUE(tensors_of(checkpoint(6, "branch")) == tensors_of(checkpoint(6)));
  // Every validation compares the weights and buffers of all processes.
  EXPECT_FALSE(contains(whole.messages + resumed.messages, "drifted"));
}

// Both have nine training items, so every third batch leaves a process with none.
TEST_F(Cluster, TheLossesAreThoseOfOneProcess) {
  for (const std::string recipe : {"deepxi", "tagger"}) {
    const Words settings{"train.max_steps=20"};
    ASSERT_TRUE(run(training(recipe, settings, recipe)).is(0, {"3 to an epoch"}));
    ASSERT_TRUE(run(training(recipe, settings, recipe + "2"), on(2)).is(0));
    expect_same_steps(recipe, recipe + "2", 20);
  }
  ASSERT_TRUE(run(training("tagger", {"train.max_steps=20", "train.accumulate=2"}), on(3)).is(0));
  expect_same_steps("tagger", "run", 20);
}

TEST_F(Cluster, WeightsThatDriftOnAnotherProcessorAreMended) {
  if (contains(run({"doctor"}).output, "baseline")) GTEST_SKIP() << "the processor has only the baseline vectors";
  const Outcome outcome =
      run(training("deepxi", {"train.max_steps=20"}), on(2, "[ $rank = 0 ] || export SONANT_VECTORS=baseline"));
  EXPECT_TRUE(outcome.is(0, {"warning: process 1 on ", "drifted"}));
}

TEST_F(Cluster, ASignalToAnyProcessSavesAndStopsAll) {
  Program job(endless, folder.path(), on(2));
  job.wait_for("step 7/");
  send(SIGUSR1, 1);
  ASSERT_TRUE(job.finish().is(75, {"stopped at step"}));
  EXPECT_EQ(newest_step(), logged_steps("loss").back());

  Program again({"resume", "run"}, folder.path(), on(3));
  again.wait_for("step " + std::to_string(newest_step() + 1) + "/");
  send(SIGTERM, 2);
  ASSERT_TRUE(again.finish().is(75, {"stopped at step"}));
  expect_to_resume_alone();
}

TEST_F(Cluster, TheTimeLimitSavesAndStopsAll) {
  ASSERT_TRUE(run(endless + Words{"train.max_time=0.001s"}, on(2)).is(75, {"train.max_time", "stopped at step 1;"}));
  EXPECT_EQ(newest_step(), 1);
}

TEST_F(Cluster, AKilledProcessEndsTheJob) {
  Program job(endless, folder.path(), on(2));
  job.wait_for("step 12/");
  send(SIGKILL, 1);
  ASSERT_TRUE(job.finish().is(128 + SIGKILL));
  expect_to_resume_alone();
}

TEST_F(Cluster, StepsThatAreNotFiniteAreSkippedByAllAndNameEveryItem) {
  const Outcome outcome =
      run(training("tagger", {"train.batch_size=9", "train.learning_rate=1e38", "train.max_bad_steps=2"}), on(2));
  expect_one_error(outcome, 1, {"2 steps in a row were not finite"});
  EXPECT_EQ(times_in(outcome.messages, "train.txt:"), 2 * 9);
}

TEST_F(Cluster, FaultyDataIsReportedOnce) {
  const Conditions conditions = with_own_files();
  write_bytes(at("other/tiny/speech/wavs/s3.flac"), "text");
  expect_one_error(run(training("deepxi"), conditions), 3, {"error: process 1 on ", "s3.flac", "the same files"});
  fs::remove(at("other/tiny/speech/wavs/s3.flac"));
  expect_one_error(run(training("deepxi"), conditions), 3, {"1 item removed (speech s3)", "process 1 on "});
  write_bytes(at("tiny/speech/wavs/s3.flac"), "text");
  expect_one_error(run(training("deepxi"), on(2)), 3, {"error: the data has 1 error", "s3.flac"});
  EXPECT_FALSE(fs::exists(at("run")));
}

TEST_F(Cluster, ProcessesThatDisagreeAreRefused) {
  const Conditions conditions = with_own_files();
  write_bytes(at("other/tiny/tagger.yaml"), text_of("tiny/tagger.yaml") + "train.seed: 7\n");
  expect_one_error(run(training("tagger"), conditions), 2, {"train.seed is 7, but in the first process 1"});
  expect_one_error(run(training("tagger"), on(2, "set -- \"$@\" train.seed=$rank")), 2, {"has other arguments"});
  EXPECT_FALSE(fs::exists(at("run")));
}

TEST_F(Cluster, MoreProcessesThanItemsInABatchAreRefused) {
  expect_one_error(run(training("tagger", {"train.batch_size=1"}), on(2)), 2,
                   {"there are 2 processes, but train.batch_size, which they share, is 1"});
}

TEST_F(Cluster, CheckingAndEvaluatingAreDoneOnce) {
  ASSERT_TRUE(run(training("tagger")).is(0));
  for (const Words& command : {Words{"preprocess", "tiny/deepxi.yaml"}, Words{"evaluate", "run"}}) {
    const Outcome together = run(command, on(2));
    EXPECT_TRUE(together.is(0));
    EXPECT_EQ(together.output, run(command).output);
  }
}

TEST_F(Cluster, ProcessesShareTheCores) {
  const std::string alone = run({"doctor"}, {.launcher = {"/usr/bin/env", "-u", "OMP_NUM_THREADS"}}).output;
  const int cores = std::stoi(alone.substr(alone.find("cpu (") + 5));
  EXPECT_TRUE(run(training("tagger"), on(2, "unset OMP_NUM_THREADS"))
                  .is(0, {"device: cpu (" + std::to_string(std::max(cores / 2, 1)) + " thread"}));
}

TEST_F(Cluster, WarnsWhenTheAffinityMaskLeavesHalfOfTheCoresUnused) {
  if (std::min<int>(get_cpu_quota(), std::thread::hardware_concurrency()) < 2) GTEST_SKIP() << "it needs two cores";
  const std::string bind_to_one_core = "unset OMP_NUM_THREADS; taskset -pc " + std::to_string(sched_getcpu()) + " $$";
  EXPECT_TRUE(run(training("tagger", {}, "bound"), on(2, bind_to_one_core)).is(0, {"bound the processes to 1 of"}));
  EXPECT_FALSE(contains(run(training("tagger"), on(2, "unset OMP_NUM_THREADS")).messages, "bound the processes"));
}

using Launchers = TinyWorkspace;

TEST_F(Launchers, ProcessesThatMpiCannotConnectNeverTrainApart) {
  Conditions conditions = under_mpirun(1, folder.path());
  conditions.launcher.clear();
  conditions.environment.insert({{"PMI_SIZE", "2"}, {"OMPI_MCA_ess_singleton_isolated", "1"}});
  EXPECT_TRUE(run(training("tagger"), conditions).is(2, {"one of 2 processes", "MPI", "PMI_SIZE=1"}));

  EXPECT_TRUE(run(training("tagger"), {{{"SLURM_STEP_NUM_TASKS", "4"}}}).is(2, {"one of 4 processes", "--mpi=pmix"}));
  // What `srun --mpi=pmi2` sets.
  EXPECT_TRUE(run(training("tagger"), {{{"SLURM_STEP_NUM_TASKS", "4"}, {"PMI_SIZE", "4"}}})
                  .is(2, {"srun gave them no way to connect", "--mpi=pmix"}));

  write_bytes(at("broken/libmpi.so.40"), "");
  EXPECT_TRUE(run(training("tagger"), {{{"OMPI_COMM_WORLD_SIZE", "4"}, {"LD_LIBRARY_PATH", at("broken")}}})
                  .is(2, {"one of 4 processes", "install "}));
  EXPECT_FALSE(fs::exists(at("run")));
}

TEST_F(Launchers, OneProcessNeedsNoMpi) {
  write_bytes(at("broken/libmpi.so.40"), "");
  EXPECT_TRUE(run(training("tagger"),
                  {{{"SLURM_NTASKS", "4"}, {"SLURM_STEP_NUM_TASKS", "1"}, {"LD_LIBRARY_PATH", at("broken")}}})
                  .is(0));
}

}  // namespace
}  // namespace sonant::test
