#include "data/load_progress.h"

#include <fmt/core.h>

#include <cmath>

#include "core/log.h"
#include "core/wording.h"

namespace sonant {

LoadProgress::~LoadProgress() {
  if (last_shown_ != start_) show_status("");
}

void LoadProgress::count_file() {
  using namespace std::chrono_literals;
  const std::lock_guard lock(mutex_);
  ++done_;
  const Clock::time_point now = Clock::now();
  if (now - last_shown_ < (stderr_is_terminal() ? 200ms : 10s)) return;
  last_shown_ = now;
  const double seconds_per_file = std::chrono::duration<double>(now - start_).count() / static_cast<double>(done_);
  const std::string line =
      fmt::format("reading audio: {} of {}, {} left", with_commas(done_), counted(files_, "file"),
                  duration_text(std::ceil(seconds_per_file * static_cast<double>(files_ - done_))));
  stderr_is_terminal() ? show_status(line) : log_info(line);
}

}  // namespace sonant
