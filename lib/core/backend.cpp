#include "core/backend.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "core/gpu/card.h"
#include "core/host_memory.h"
#include "core/threads.h"

namespace sonant {
namespace {

constexpr Index bytes_per_thread = 1 << 18;
constexpr Index no_limit = std::numeric_limits<Index>::max();

void copy_bytes(void* to, const void* from, Index bytes) {
  parallel_ranges(bytes, bytes_per_thread, [=](Index begin, Index end) {
    std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin, end - begin);
  });
}

class HostBackend final : public Backend {
 public:
  void submit(Work work) {
    if (recording_) {
      recording_->push_back(std::move(work));
    } else if (!is_dry) {
      work();
    }
  }

  char* reserve(Index bytes) override {
    void* segment = reserved + bytes > limit
                        ? MAP_FAILED
                        : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (segment == MAP_FAILED) throw OutOfMemory(fmt::format("out of memory: {} MiB more were needed", bytes >> 20));
    reserved += bytes;
    madvise(segment, bytes, MADV_HUGEPAGE);
    return static_cast<char*>(segment);
  }

  void release(char* segment, Index bytes) override {
    munmap(segment, bytes);
    reserved -= bytes;
  }

  void fill(void* to, unsigned char byte, Index bytes) override {
    submit([=] {
      parallel_ranges(bytes, bytes_per_thread,
                      [=](Index begin, Index end) { std::memset(static_cast<char*>(to) + begin, byte, end - begin); });
    });
  }

  void copy(void* to, const void* from, Index bytes) override {
    submit([=] { copy_bytes(to, from, bytes); });
  }

  void upload(void* to, const void* from, Index bytes) override {
    synchronize();
    copy_bytes(to, from, bytes);
  }
  void upload_ahead(void* to, const void* from, Index bytes) override { upload(to, from, bytes); }
  void download(void* to, const void* from, Index bytes) override { upload(to, from, bytes); }

  void synchronize() override {
    if (recording_) throw std::logic_error("the host touched a tensor inside a captured step");
  }

  Graph capture(const Work& step) override {
    recording_.emplace();
    try {
      step();
    } catch (...) {
      recording_.reset();
      throw;
    }
    const Index node_count = std::ssize(*recording_);
    return {[launches = *std::exchange(recording_, std::nullopt)] {
              for (const Work& launch : launches) launch();
            },
            node_count};
  }

  std::atomic<Index> reserved = 0, limit = no_limit;
  std::atomic<bool> is_dry = false;

 private:
  std::optional<std::vector<Work>> recording_;
};

HostBackend& host_backend(Device device) {
  static HostBackend plain, rehearsal;
  return device.is_cpu() ? plain : rehearsal;
}

}  // namespace

HostMemoryLimit::HostMemoryLimit(Index more_bytes) {
  host_backend(cpu).limit = host_backend(cpu).reserved + more_bytes;
}
HostMemoryLimit::~HostMemoryLimit() { host_backend(cpu).limit = no_limit; }

DryRun::DryRun() { host_backend(cpu).is_dry = true; }
DryRun::~DryRun() { host_backend(cpu).is_dry = false; }

Backend& backend(Device device) { return device.is_cuda() ? gpu::card_backend() : host_backend(device); }

void submit_on_host(Device device, Backend::Work work) { host_backend(device).submit(std::move(work)); }

}  // namespace sonant
