#include "core/threads.h"

#include <omp.h>
#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <mutex>

#include "core/cgroups.h"

namespace sonant {

int thread_count() { return omp_in_parallel() != 0 ? 1 : omp_get_max_threads(); }

void limit_threads_to_cpu_quota() {
  if (std::getenv("OMP_NUM_THREADS") == nullptr) omp_set_num_threads(std::min(thread_count(), get_cpu_quota()));
}

void restart_with_brief_spinning(char** arguments) {
  if (thread_count() == 1 || std::getenv("GOMP_SPINCOUNT") != nullptr || std::getenv("OMP_WAIT_POLICY") != nullptr)
    return;
  setenv("GOMP_SPINCOUNT", "500", 1);
  execv(reinterpret_cast<const char*>(getauxval(AT_EXECFN)), arguments);
}

void flush_denormals() {
#ifdef __x86_64__
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
}

void stay_on_one_thread() { omp_set_num_threads(1); }

void parallel_items(Index count, const std::function<void(Index)>& work) {
  if (count <= 1 || thread_count() == 1) {
    for (Index item = 0; item < count; ++item) work(item);
    return;
  }
  std::mutex mutex;
  std::exception_ptr failure;
  std::atomic<Index> failed_item = count;
#pragma omp parallel for schedule(dynamic)
  for (Index item = 0; item < count; ++item) {
    if (item > failed_item) continue;
    try {
      work(item);
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (item < failed_item) {
        failed_item = item;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_items(Device device, Index count, const std::function<void(Index)>& work) {
  if (device.is_cpu()) return parallel_items(count, work);
  for (Index item = 0; item < count; ++item) work(item);
}

void parallel_ranges(Index count, Index grain, const std::function<void(Index, Index)>& work) {
  const Index parts = std::min<Index>(thread_count(), count / std::max<Index>(grain, 1));
  if (parts <= 1) {
    if (count > 0) work(0, count);
    return;
  }
  // The team keeps its full size: libgomp destroys the threads that a smaller team leaves out.
#pragma omp parallel for schedule(static, 1)
  for (Index part = 0; part < parts; ++part) work(count * part / parts, count * (part + 1) / parts);
}

}  // namespace sonant
