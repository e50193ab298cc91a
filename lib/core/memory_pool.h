#pragma once

#include <memory>

#include "core/device.h"
#include "core/types.h"

namespace sonant {

// Aligned to 256 bytes. When the last owner goes the memory returns to its pool, where later work on the same device
// can have it at once: work runs in order. Throws OutOfMemory.
std::shared_ptr<char> allocate(Device device, Index bytes);

// While one lives, this thread allocates from the device's scratch arena. A captured step keeps writing to the
// addresses that it was given, so nothing from the arena may outlive the scope; in return, all steps share it.
class ScratchScope {
 public:
  ScratchScope();
  ~ScratchScope();
  ScratchScope(const ScratchScope&) = delete;
  ScratchScope& operator=(const ScratchScope&) = delete;

 private:
  bool was_active_;
};

Index scratch_bytes_in_use(Device device);

// Memory of the calling thread, aligned to 64 bytes, until its next call. `is_poisoned` fills it with NaN.
char* thread_scratch(Index bytes, bool is_poisoned);

// The most that was held at once: for a card, by the pools; otherwise the resident memory of the whole process.
Index peak_bytes(Device device);

}  // namespace sonant
