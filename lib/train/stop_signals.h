#pragma once

// SIGINT, SIGTERM, SIGUSR1 and SIGHUP stop a training command. They are blocked in every thread and received by one
// thread with sigwait, so that no signal handler runs on the stack of a thread that computes.
namespace sonant {

// Blocks the stop signals, except a SIGHUP that is ignored, as under nohup. Call it before any other thread starts:
// threads inherit the mask, and it survives exec together with any pending signal.
void block_stop_signals();

// Starts the thread that receives the stop signals. Until defer_stop_signals is called, a signal ends the process at
// once with ExitStatus::resumable. It also ignores SIGPIPE, so that the run outlives the reader of its messages.
// A forked child process gets the default signal mask and SIGPIPE action back.
void start_signal_thread();

// From now on a stop signal only sets is_stop_requested, and a second SIGINT kills the process.
void defer_stop_signals();

bool is_stop_requested();

// From now on, the process is killed `seconds` after a SIGTERM. 0 cancels the timeout, even if it is already running.
void set_sigterm_timeout(unsigned seconds);

}  // namespace sonant
