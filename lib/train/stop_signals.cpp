#include "train/stop_signals.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>
#include <thread>

#include "core/error.h"
#include "core/log.h"

namespace sonant {
namespace {

sigset_t stop_signals;
std::atomic<bool> has_stop_request = false;

std::mutex mutex;  // Guards the next two variables.
bool is_deferred = false;
unsigned sigterm_timeout_seconds = 0;

void unblock_stop_signals() { pthread_sigmask(SIG_UNBLOCK, &stop_signals, nullptr); }

[[noreturn]] void exit_before_training() {
  show_status("");
  log_info("stopped before training started; run the same command again");
  _exit(static_cast<int>(ExitStatus::resumable));
}

void receive_stop_signals() {
  bool was_interrupted = false;
  for (int signal = 0; sigwait(&stop_signals, &signal) == 0;) {
    const std::lock_guard lock(mutex);
    if (!is_deferred) exit_before_training();
    if (signal == SIGINT && was_interrupted) {
      std::signal(SIGINT, SIG_DFL);
      std::raise(SIGINT);
      unblock_stop_signals();
    }
    was_interrupted |= signal == SIGINT;
    if (signal == SIGTERM && sigterm_timeout_seconds > 0) alarm(sigterm_timeout_seconds);
    has_stop_request = true;
  }
}

}  // namespace

void block_stop_signals() {
  sigemptyset(&stop_signals);
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) sigaddset(&stop_signals, signal);
  // Linux queues a blocked signal even if it is ignored.
  struct sigaction hangup_action{};
  sigaction(SIGHUP, nullptr, &hangup_action);
  if (hangup_action.sa_handler != SIG_IGN) sigaddset(&stop_signals, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);
}

void start_signal_thread() {
  std::signal(SIGPIPE, SIG_IGN);
  pthread_atfork(nullptr, nullptr, [] {
    std::signal(SIGPIPE, SIG_DFL);
    unblock_stop_signals();
  });
  std::thread(receive_stop_signals).detach();
}

void defer_stop_signals() {
  const std::lock_guard lock(mutex);
  is_deferred = true;
}

bool is_stop_requested() { return has_stop_request; }

void set_sigterm_timeout(unsigned seconds) {
  const std::lock_guard lock(mutex);
  if (sigterm_timeout_seconds > 0 && seconds == 0) alarm(0);
  sigterm_timeout_seconds = seconds;
}

}  // namespace sonant
