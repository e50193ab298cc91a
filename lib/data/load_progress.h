#pragma once

#include <chrono>
#include <mutex>

#include "core/types.h"

namespace sonant {

// Shows how far the decoding of many files has come. A short load shows nothing.
class LoadProgress {
 public:
  explicit LoadProgress(Index files) : files_(files) {}
  ~LoadProgress();

  void count_file();  // thread-safe

 private:
  using Clock = std::chrono::steady_clock;

  Index files_, done_ = 0;
  Clock::time_point start_ = Clock::now(), last_shown_ = start_;
  std::mutex mutex_;
};

}  // namespace sonant
