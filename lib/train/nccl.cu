#include <chrono>
#include <cstdlib>
#include <exception>
#include <thread>

#include "core/gpu/libraries.cuh"
#include "core/log.h"
#include "train/cards.h"

#if __has_include(<nccl.h>)
#include <nccl.h>
#define SONANT_WITH_NCCL
#endif

namespace sonant::gpu {

std::vector<std::string> visible_cards() {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) return {};
  std::vector<std::string> cards;
  for (int number = 0; number < count; ++number) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, number), "query the card");
    cards.emplace_back(properties.uuid.bytes, sizeof properties.uuid.bytes);
  }
  return cards;
}

#ifdef SONANT_WITH_NCCL

void check(ncclResult_t status, const char* action) {
  if (status == ncclSuccess) return;
  throw Error(std::string(action) + " failed: " + SONANT_NVIDIA(nccl, ncclGetErrorString)(status) +
              "; set NCCL_DEBUG=WARN to see why");
}

namespace {

// NCCL demands that all ranks capture a call together, and replay it together. But each rank has batches of its own
// shapes, and so graphs of its own. A step therefore only records an event for each piece. The sums are queued behind
// those events on a second stream, as soon as the step has been launched, and run while it goes on.
class NcclReducer final : public Reducer {
 public:
  explicit NcclReducer(Cluster& cluster) {
    ncclUniqueId id{};
    if (cluster.is_first()) SONANT_NVIDIA_CALL(nccl, ncclGetUniqueId, &id);
    nccl_version();  // a process without the library fails here, before the others wait for it in NCCL
    cluster.gather(std::string(id.internal, sizeof id.internal))[0].copy(id.internal, sizeof id.internal);
    SONANT_NVIDIA_CALL(nccl, ncclCommInitRank, &communicator_, static_cast<int>(cluster.size), id,
                       static_cast<int>(cluster.rank));
    int lowest = 0, highest = 0;
    check(cudaDeviceGetStreamPriorityRange(&lowest, &highest), "query the card");
    check(cudaStreamCreateWithPriority(&sums_, cudaStreamNonBlocking, highest), "make a stream");
    watchdog_ = std::jthread([this](std::stop_token stop) { poll_for_errors(stop); });
  }

  ~NcclReducer() override {
    watchdog_ = {};  // stops and joins it
    // After an error, ncclCommDestroy could wait for a rank that has failed. Without one, ncclCommAbort could strand a
    // rank that is still reducing.
    if (std::uncaught_exceptions() > 0) {
      SONANT_NVIDIA(nccl, ncclCommAbort)(communicator_);
    } else {
      SONANT_NVIDIA(nccl, ncclCommDestroy)(communicator_);
    }
    cudaStreamDestroy(sums_);
  }

  void release(Index place, const Tensor& /*piece*/) override {
    while (static_cast<Index>(released_.size()) <= place) released_.push_back(make_event());
    cudaStreamCaptureStatus capture{};
    check(cudaStreamIsCapturing(stream(), &capture), "query a stream");
    const unsigned flags = capture == cudaStreamCaptureStatusActive ? cudaEventRecordExternal : cudaEventRecordDefault;
    check(cudaEventRecordWithFlags(released_[place].get(), stream(), flags), "record an event");
  }

  void finish(std::span<const Tensor> pieces) override {
    for (std::size_t place = 0; place < pieces.size(); ++place) {
      float* values = pieces[place].data();
      check(cudaStreamWaitEvent(sums_, released_.at(place).get()), "wait for an event");
      SONANT_NVIDIA_CALL(nccl, ncclAllReduce, values, values, pieces[place].count(), ncclFloat, ncclSum, communicator_,
                         sums_);
    }
    check(cudaEventRecord(summed_.get(), sums_), "record an event");
    check(cudaStreamWaitEvent(stream(), summed_.get()), "wait for an event");
  }

 private:
  using Event = std::shared_ptr<CUevent_st>;

  // An all-reduce with a lost peer or link never completes, and NCCL reports it only through this query. The main
  // thread may then be blocked in any CUDA call, so this thread ends the process. Checkpoints are replaced atomically.
  void poll_for_errors(const std::stop_token& stop) const try {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
      ncclResult_t status = ncclSuccess;
      SONANT_NVIDIA_CALL(nccl, ncclCommGetAsyncError, communicator_, &status);
      check(status, "NCCL's communication with the other ranks");
    }
  } catch (const Error& error) {
    set_silent(false);
    log_error(error.what());
    std::_Exit(static_cast<int>(error.status()));
  }

  static Event make_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "make an event");
    return {event, cudaEventDestroy};
  }

  ncclComm_t communicator_ = nullptr;
  cudaStream_t sums_ = nullptr;
  std::vector<Event> released_;
  Event summed_ = make_event();
  std::jthread watchdog_;
};

}  // namespace

std::unique_ptr<Reducer> make_nccl_reducer(Cluster& cluster) { return std::make_unique<NcclReducer>(cluster); }

std::string nccl_version() {
  int version = 0;
  SONANT_NVIDIA_CALL(nccl, ncclGetVersion, &version);
  return std::to_string(version / 10'000) + "." + std::to_string(version / 100 % 100);
}

#else

constexpr const char* reason = "this program was built without NCCL; install NVIDIA's libnccl-dev and build it again";

std::unique_ptr<Reducer> make_nccl_reducer(Cluster& /*cluster*/) { throw Error(reason); }
std::string nccl_version() { throw Error(reason); }

#endif

}  // namespace sonant::gpu
