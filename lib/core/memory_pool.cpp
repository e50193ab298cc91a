#include "core/memory_pool.h"

#include <sys/resource.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "core/backend.h"
#include "core/host_memory.h"

namespace sonant {
namespace {

constexpr Index alignment = 256;
constexpr Index huge_page = Index{2} << 20;
constexpr Index smallest_segment = Index{64} << 20;

// Best fit, with free neighbours merged, so that batches of different shapes reuse the same memory.
class Pool {
 public:
  explicit Pool(bool keeps_segments) : keeps_segments_(keeps_segments) {}

  char* take(Backend& source, Index bytes) {
    const std::lock_guard lock(mutex_);
    auto fit = free_.lower_bound({bytes, nullptr});
    if (fit == free_.end()) fit = add_segment(source, bytes);
    char* address = fit->second;
    free_.erase(fit);
    Block& block = blocks_.at(address);
    if (block.bytes > bytes) {
      blocks_[address + bytes] = {block.bytes - bytes, block.segment, true};
      free_.emplace(block.bytes - bytes, address + bytes);
    }
    block = {bytes, block.segment, false};
    in_use_ += bytes;
    return address;
  }

  void give_back(char* address) {
    const std::lock_guard lock(mutex_);
    auto block = blocks_.find(address);
    in_use_ -= block->second.bytes;
    block->second.is_free = true;
    if (const auto next = std::next(block); next != blocks_.end() && mergeable(block->second, next->second)) {
      free_.erase({next->second.bytes, next->first});
      block->second.bytes += next->second.bytes;
      blocks_.erase(next);
    }
    if (block != blocks_.begin() && mergeable(block->second, std::prev(block)->second)) {
      const auto previous = std::prev(block);
      free_.erase({previous->second.bytes, previous->first});
      previous->second.bytes += block->second.bytes;
      blocks_.erase(std::exchange(block, previous));
    }
    free_.emplace(block->second.bytes, block->first);
  }

  void trim(Backend& source) {
    const std::lock_guard lock(mutex_);
    release_idle_segments(source);
  }

  Index in_use() const {
    const std::lock_guard lock(mutex_);
    return in_use_;
  }

  Index peak_reserved() const {
    const std::lock_guard lock(mutex_);
    return peak_reserved_;
  }

 private:
  struct Block {
    Index bytes;
    char* segment;
    bool is_free;
  };
  using FreeBlocks = std::set<std::pair<Index, char*>>;

  static bool mergeable(const Block& block, const Block& neighbour) {
    return neighbour.is_free && neighbour.segment == block.segment;
  }

  FreeBlocks::iterator add_segment(Backend& source, Index bytes) {
    if (!keeps_segments_) release_idle_segments(source);
    const Index size = std::max(smallest_segment, round_up(bytes, huge_page));
    char* segment = source.reserve(size);
    segments_[segment] = size;
    reserved_ += size;
    peak_reserved_ = std::max(peak_reserved_, reserved_);
    blocks_[segment] = {size, segment, true};
    return free_.emplace(size, segment).first;
  }

  // They were all too small for a request, so inputs of growing length would otherwise pile them up.
  void release_idle_segments(Backend& source) {
    std::erase_if(segments_, [&](const auto& segment) {
      const auto [address, size] = segment;
      if (free_.erase({size, address}) == 0) return false;
      blocks_.erase(address);
      source.release(address, size);
      reserved_ -= size;
      return true;
    });
  }

  const bool keeps_segments_;
  mutable std::mutex mutex_;
  std::map<char*, Index> segments_;
  std::map<char*, Block> blocks_;
  FreeBlocks free_;
  Index in_use_ = 0, reserved_ = 0, peak_reserved_ = 0;
};

struct Pools {
  Pool lasting{false};
  Pool scratch{true};  // captured steps hold its addresses
};

Pools& pools(Device device) {
  // Never destroyed, since tensors in static storage may outlive any other static.
  static auto* const by_kind = new Pools[3];
  return by_kind[static_cast<int>(device.kind)];
}

thread_local bool scratch_is_active = false;

}  // namespace

std::shared_ptr<char> allocate(Device device, Index bytes) {
  // The CPU captures nothing, so one pool serves it.
  Pool& pool = scratch_is_active && !device.is_cpu() ? pools(device).scratch : pools(device).lasting;
  const Index size = round_up(std::max<Index>(bytes, 1), alignment);
  std::shared_ptr<char> memory(pool.take(backend(device), size), [&pool](char* address) { pool.give_back(address); });
  if (device.kind == DeviceKind::rehearsal) backend(device).fill(memory.get(), 0xff, size);  // NaN, or -1
  return memory;
}

void release_idle_host_memory() { pools(cpu).lasting.trim(backend(cpu)); }

ScratchScope::ScratchScope() : was_active_(std::exchange(scratch_is_active, true)) {}
ScratchScope::~ScratchScope() { scratch_is_active = was_active_; }

Index scratch_bytes_in_use(Device device) { return pools(device).scratch.in_use(); }

char* thread_scratch(Index bytes, bool is_poisoned) {
  struct alignas(64) Line {
    char bytes[64];
  };
  thread_local std::vector<Line> lines;
  lines.resize(std::max<std::size_t>(lines.size(), bytes / sizeof(Line) + 1));
  if (is_poisoned) std::memset(lines.data(), 0xff, bytes);
  return reinterpret_cast<char*>(lines.data());
}

Index peak_bytes(Device device) {
  if (device.is_cuda()) return pools(device).lasting.peak_reserved() + pools(device).scratch.peak_reserved();
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return Index{usage.ru_maxrss} * 1024;
}

}  // namespace sonant
