#pragma once

#include <functional>

#include "core/device.h"
#include "core/error.h"
#include "core/types.h"

namespace sonant {

struct OutOfMemory : Error {
  using Error::Error;
};

// Memory and ordering on one kind of device. Work runs in the order given, and maybe after its call has returned.
class Backend {
 public:
  using Work = std::function<void()>;

  struct Graph {
    Work replay;
    Index node_count = 0;  // kernels, copies and fills
  };

  virtual ~Backend() = default;

  // For the pool. Throws OutOfMemory.
  virtual char* reserve(Index bytes) = 0;
  virtual void release(char* segment, Index bytes) = 0;

  virtual void fill(void* to, unsigned char byte, Index bytes) = 0;
  virtual void copy(void* to, const void* from, Index bytes) = 0;

  // These four involve the host, so they throw inside `capture`. The host's memory is free for reuse on return.
  virtual void upload(void* to, const void* from, Index bytes) = 0;
  virtual void download(void* to, const void* from, Index bytes) = 0;
  virtual void synchronize() = 0;
  // Overlaps the work in flight, which must not touch `to`.
  virtual void upload_ahead(void* to, const void* from, Index bytes) = 0;

  // Records what `step` launches without running it, as a graph that can be replayed. Not on the CPU.
  virtual Graph capture(const Work& step) = 0;
};

Backend& backend(Device device);

// Every kernel for the CPU or the rehearsal device goes through here. `work` must hold its arguments by value.
void submit_on_host(Device device, Backend::Work work);

}  // namespace sonant
