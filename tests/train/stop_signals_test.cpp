#include "train/stop_signals.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

namespace sonant::test {
namespace {

// Each test changes the signal state of a child process only.
class StopSignals : public testing::Test {
 protected:
  StopSignals() { GTEST_FLAG_SET(death_test_style, "fast"); }

  static void start_deferring() {
    block_stop_signals();
    start_signal_thread();
    defer_stop_signals();
  }

  static void request_stop(int signal) {
    kill(getpid(), signal);
    while (!is_stop_requested()) std::this_thread::yield();
  }

  [[noreturn]] static void wait_forever() {
    while (true) pause();
  }
};

TEST_F(StopSignals, InstallNoHandler) {
  const auto count_handlers = [] {
    start_deferring();
    request_stop(SIGUSR1);
    int handler_count = 0;
    for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGHUP}) {
      struct sigaction action{};
      sigaction(signal, nullptr, &action);
      handler_count += action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN ? 0 : 1;
    }
    std::_Exit(handler_count);
  };
  EXPECT_EXIT(count_handlers(), testing::ExitedWithCode(0), "");
}

TEST_F(StopSignals, SecondSigintKillsProcess) {
  const auto interrupt_twice = [] {
    start_deferring();
    request_stop(SIGINT);
    kill(getpid(), SIGINT);
    wait_forever();
  };
  EXPECT_EXIT(interrupt_twice(), testing::KilledBySignal(SIGINT), "");
}

TEST_F(StopSignals, SigtermTimeoutKillsStuckProcess) {
  const auto get_stuck = [] {
    start_deferring();
    set_sigterm_timeout(1);
    request_stop(SIGTERM);
    wait_forever();
  };
  EXPECT_EXIT(get_stuck(), testing::KilledBySignal(SIGALRM), "");
}

TEST_F(StopSignals, RunningSigtermTimeoutCanBeCancelled) {
  const auto exit_with_remaining_seconds = [] {
    start_deferring();
    set_sigterm_timeout(100);
    request_stop(SIGTERM);
    set_sigterm_timeout(0);
    std::_Exit(static_cast<int>(alarm(0)));
  };
  EXPECT_EXIT(exit_with_remaining_seconds(), testing::ExitedWithCode(0), "");
}

TEST_F(StopSignals, ChildProcessIsKilledBySigterm) {
  const auto exit_with_signal_of_child = [] {
    start_deferring();
    if (fork() == 0) std::_Exit(std::raise(SIGTERM));
    int status = 0;
    wait(&status);
    std::_Exit(WIFSIGNALED(status) ? WTERMSIG(status) : 0);
  };
  EXPECT_EXIT(exit_with_signal_of_child(), testing::ExitedWithCode(SIGTERM), "");
}

}  // namespace
}  // namespace sonant::test
