#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <thread>

#include "cli/tiny_workspace.h"

namespace sonant::test {
namespace {

class StopSignal : public TinyWorkspace {
 protected:
  const Words endless_training = training("tagger", {"train.max_steps=9000000", "train.save_every=9000000"});
};

// Matrix products of this width take long enough for most of the signals to arrive inside one.
TEST_F(StopSignal, BurstDuringWideModelLosesNothing) {
  const Words settings{"model.attention_lstm=256", "model.decoder_lstm=256", "model.encoder=128",
                       "train.max_steps=900"};
  const Conditions two_threads{.environment = {{"OMP_NUM_THREADS", "2"}}};
  Program program(training("tacotron2", settings), folder.path(), two_threads);
  program.wait_for("step 1/");
  for (int count = 0; count < 3000; ++count) {
    program.send(std::array{SIGUSR1, SIGTERM, SIGHUP}[count % 3]);
    std::this_thread::yield();
  }
  ASSERT_TRUE(program.finish().is(75, {"stopped at step"}));

  const Index step = newest_step();
  const Words unbroken = settings + Words{"train.keep_every=" + std::to_string(step)};
  Program reference(training("tacotron2", unbroken, "unbroken"), folder.path(), two_threads);
  reference.wait_for("step " + std::to_string(step + 1) + "/");
  reference.send(SIGUSR1);
  ASSERT_TRUE(reference.finish().is(75));
  EXPECT_TRUE(tensors_of(checkpoint(step)) == tensors_of(checkpoint(step, "unbroken")));
}

TEST_F(StopSignal, BeforeTrainingExitsAsResumableAndWritesNothing) {
  const std::string config = text_of("tiny/tagger.yaml");
  fs::remove(at("tiny/tagger.yaml"));
  ASSERT_EQ(mkfifo(at("tiny/tagger.yaml").c_str(), 0600), 0);
  for (const int signal : {SIGUSR1, SIGTERM}) {
    Program program(training("tagger"), folder.path());
    const std::ofstream writer(at("tiny/tagger.yaml"));  // Blocks until the program starts to read its input.
    program.send(signal);
    EXPECT_TRUE(program.finish().is(75, {"stopped before training started"}));
    EXPECT_FALSE(fs::exists(at("run")));
  }
  fs::remove(at("tiny/tagger.yaml"));
  write_bytes(at("tiny/tagger.yaml"), config);
  EXPECT_TRUE(run(training("tagger")).is(0));
}

TEST_F(StopSignal, SighupIsIgnoredUnderNohup) {
  Program program(endless_training, folder.path(), {.launcher = {"/bin/sh", "-c", R"(trap '' HUP; exec "$0" "$@")"}});
  program.wait_for("step 1/");
  program.send(SIGHUP);
  program.wait_for("step 300/");
  program.send(SIGINT);
  EXPECT_TRUE(program.finish().is(75));
}

TEST_F(StopSignal, ClosedMessagePipeDoesNotEndRun) {
  std::array<int, 2> pipe_ends{};
  ASSERT_EQ(pipe(pipe_ends.data()), 0);
  close(pipe_ends[0]);
  const Conditions piped{.output = pipe_ends[1], .launcher = {"/bin/sh", "-c", R"(exec "$0" "$@" 2>&1)"}};
  EXPECT_TRUE(run(training("tagger"), piped).is(0));
  close(pipe_ends[1]);
  EXPECT_TRUE(contains(text_of("run/train.log"), "finished at step 4"));
}

TEST_F(StopSignal, ClosedStandardErrorIsNotReusedForFiles) {
  ASSERT_TRUE(run(training("tagger"), {.launcher = {"/bin/sh", "-c", R"(exec "$0" "$@" 2>&-)"}}).is(0));
  EXPECT_EQ(text_of("run/.lock"), "");
  EXPECT_FALSE(contains(text_of("run/train.log"), "\nfinished"));
}

TEST_F(StopSignal, RenamedRunSavesInItsOwnDirectory) {
  Program program(endless_training, folder.path());
  program.wait_for("step 1/");
  fs::rename(at("run"), at("first try"));
  ASSERT_TRUE(run(training("deepxi")).is(0));
  const std::string model = text_of("run/model.safetensors");
  program.send(SIGTERM);
  EXPECT_TRUE(program.finish().is(75, {"`sonant resume '/", "/first try'`"}));
  EXPECT_EQ(files_in("first try/checkpoints").size(), 1);
  EXPECT_EQ(files_in("run/checkpoints"), Words{"step-00000004.safetensors"});
  EXPECT_TRUE(text_of("run/model.safetensors") == model);
}

}  // namespace
}  // namespace sonant::test
