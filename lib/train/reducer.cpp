#include "train/reducer.h"

#include "core/backend.h"
#include "train/cards.h"

namespace sonant {
namespace {

// It sums a piece the moment that it is released, so on the rehearsal device one released too early gives wrong sums.
class HostReducer final : public Reducer {
 public:
  explicit HostReducer(Cluster& cluster) : cluster_(cluster) {}

  void release(Index /*place*/, const Tensor& piece) override {
    submit_on_host(piece.device(), [this, values = std::span(piece.data(), piece.count())] { cluster_.sum(values); });
  }
  void finish(std::span<const Tensor> /*pieces*/) override {}

 private:
  Cluster& cluster_;
};

}  // namespace

std::unique_ptr<Reducer> make_reducer(Cluster& cluster, Device device) {
  if (device.is_cuda()) return gpu::make_nccl_reducer(cluster);
  return std::make_unique<HostReducer>(cluster);
}

}  // namespace sonant
