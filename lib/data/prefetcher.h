#pragma once

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/threads.h"
#include "core/types.h"

namespace sonant {

// Calls make(first), make(first + 1), ... up to `end` on background threads, at most `depth` ahead of the consumer.
// Destruction waits only for the calls that have begun.
template <class T>
class Prefetcher {
 public:
  Prefetcher(std::function<T(Index)> make, Index first, Index end, int threads, Index depth)
      : make_(std::move(make)), end_(end), begun_(first), taken_(first), results_(std::max<Index>(depth, 1)) {
    for (int thread = 0; thread < std::max(threads, 1); ++thread) {
      threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    }
  }

  ~Prefetcher() {
    for (std::jthread& thread : threads_) thread.request_stop();
  }

  // The results in order. It rethrows what `make` threw for that index.
  T next() {
    std::unique_lock lock(mutex_);
    if (taken_ >= end_) throw Error("a batch was asked for after the last one");
    changed_.wait(lock, [&] { return begun_ > taken_; });
    std::future<T> result = std::move(results_[taken_++ % results_.size()]);
    lock.unlock();
    changed_.notify_all();
    return result.get();
  }

 private:
  void work(const std::stop_token& stop) {
    stay_on_one_thread();
    while (true) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, stop, [&] { return begun_ < std::min(end_, taken_ + std::ssize(results_)); });
      if (stop.stop_requested()) return;
      const Index index = begun_++;
      std::packaged_task<T()> task([&] { return make_(index); });
      results_[index % results_.size()] = task.get_future();
      lock.unlock();
      changed_.notify_all();
      task();
    }
  }

  std::function<T(Index)> make_;
  Index end_, begun_, taken_;
  std::vector<std::future<T>> results_;  // a ring
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<std::jthread> threads_;  // last, so that they are joined first
};

}  // namespace sonant
