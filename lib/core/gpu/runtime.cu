#include <algorithm>
#include <cstring>
#include <memory>

#include "core/gpu/runtime.cuh"
#include "core/threads.h"

namespace sonant::gpu {
namespace {

cudaStream_t make_stream() {
  cudaStream_t made = nullptr;
  check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), "make a stream");
  return made;
}

class CardBackend final : public Backend {
 public:
  char* reserve(Index bytes) override {
    void* segment = nullptr;
    const cudaError_t status = cudaMalloc(&segment, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      throw OutOfMemory("the card is out of memory: " + std::to_string(bytes >> 20) + " MiB more were needed");
    }
    check(status, "allocate memory");
    return static_cast<char*>(segment);
  }

  void release(char* segment, Index /*bytes*/) override {
    // It does not throw, because destructors call it. An error is sticky, and the next call reports it.
    cudaStreamSynchronize(stream());
    cudaFree(segment);
  }

  void fill(void* to, unsigned char byte, Index bytes) override {
    if (bytes > 0) check(cudaMemsetAsync(to, byte, bytes, stream()), "fill memory");
  }

  void copy(void* to, const void* from, Index bytes) override {
    if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream()), "copy memory");
  }

  // CUDA has taken its copy of pageable memory by the time that the call returns.
  void upload(void* to, const void* from, Index bytes) override {
    transfer(to, from, bytes, cudaMemcpyHostToDevice, stream());
  }

  // The driver copies pageable memory on one thread. Here they all fill pinned memory, while the card fetches the piece
  // before.
  void upload_ahead(void* to, const void* from, Index bytes) override {
    constexpr Index piece = 16 << 20, share = 1 << 20;
    if (bytes > pinned_bytes_) {
      check(cudaFreeHost(pinned_), "free pinned memory");
      pinned_bytes_ = round_up(bytes, piece);
      check(cudaMallocHost(&pinned_, pinned_bytes_), "allocate pinned memory");
    }
    for (Index first = 0; first < bytes; first += piece) {
      const Index size = std::min(piece, bytes - first);
      parallel_ranges(size, share, [&](Index begin, Index end) {
        std::memcpy(pinned_ + first + begin, static_cast<const char*>(from) + first + begin, end - begin);
      });
      transfer(static_cast<char*>(to) + first, pinned_ + first, size, cudaMemcpyHostToDevice, side_stream_);
    }
    check(cudaStreamSynchronize(side_stream_), "copy to the card");
  }

  void download(void* to, const void* from, Index bytes) override {
    transfer(to, from, bytes, cudaMemcpyDeviceToHost, stream());
    synchronize();
  }

  void synchronize() override {
    expect_no_capture();
    check(cudaStreamSynchronize(stream()), "finish its work");
  }

  Graph capture(const Work& step) override {
    // The relaxed mode lets the pool grow during the capture.
    check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeRelaxed), "begin a capture");
    is_capturing_ = true;
    std::exception_ptr failure;
    try {
      step();
    } catch (...) {
      failure = std::current_exception();
    }
    is_capturing_ = false;
    cudaGraph_t graph = nullptr;
    const cudaError_t status = cudaStreamEndCapture(stream(), &graph);
    const std::unique_ptr<CUgraph_st, decltype(&cudaGraphDestroy)> owner(graph, cudaGraphDestroy);
    if (failure) std::rethrow_exception(failure);
    check(status, "capture a step");
    cudaGraphExec_t executable = nullptr;
    check(cudaGraphInstantiate(&executable, graph, 0), "instantiate a step");
    Work replay = [owned = std::shared_ptr<CUgraphExec_st>(executable, cudaGraphExecDestroy)] {
      check(cudaGraphLaunch(owned.get(), stream()), "replay a step");
    };
    std::size_t node_count = 0;
    check(cudaGraphGetNodes(graph, nullptr, &node_count), "count the nodes of a graph");
    return {std::move(replay), static_cast<Index>(node_count)};
  }

 private:
  void expect_no_capture() const {
    if (is_capturing_) throw std::logic_error("the host touched a tensor inside a captured step");
  }

  void transfer(void* to, const void* from, Index bytes, cudaMemcpyKind direction, cudaStream_t on) const {
    expect_no_capture();
    if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, direction, on), "copy between host and card");
  }

  cudaStream_t side_stream_ = make_stream();
  char* pinned_ = nullptr;
  Index pinned_bytes_ = 0;
  bool is_capturing_ = false;
};

}  // namespace

cudaStream_t stream() {
  static const cudaStream_t main_stream = make_stream();
  return main_stream;
}

void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess)
    throw Error(std::string("the GPU could not ") + action + ": " + cudaGetErrorString(status));
}

Backend& card_backend() {
  static CardBackend instance;
  return instance;
}

}  // namespace sonant::gpu
