#include "ops/sequence.h"

#include <fmt/core.h>

#include "core/launch.h"
#include "ops/sequence_kernels.h"

namespace sonant {
namespace {

void keep_real_frames(const Sequence& x, Sink y) {
  const Index rows = x.batch() * x.frames(), width = rows == 0 ? 0 : x.values.count() / rows;
  launch(x.device(), rows, width, KeepRealFrames{x.values.data(), x.positions(), width, y});
}

}  // namespace

Tensor make_lengths(const std::vector<Index>& lengths, Index padded_size, Device device) {
  for (std::size_t row = 0; row < lengths.size(); ++row) {
    if (lengths[row] < 0 || lengths[row] > padded_size) {
      throw Error(fmt::format("row {} has length {}, but its tensor is padded to {}", row, lengths[row], padded_size));
    }
  }
  return Tensor::from(lengths, device);
}

Sequence whole_sequence(Tensor values) {
  Tensor lengths = Tensor::empty({values.size(0)}, values.device(), ElementType::index);
  launch(values.device(), lengths.count(), FillLengths{values.size(1), lengths.data<Index>()});
  return {std::move(values), std::move(lengths)};
}

Sequence mask_padding(const Sequence& x) {
  Tensor y = empty_like(x.values);
  keep_real_frames(x, {y.data()});
  if (tracked(x.values)) {
    record(y, [lengths = x.lengths, dx = Gradient(x.values)](const Tensor& dy) {
      keep_real_frames({dy, lengths}, dx.sink());
    });
  }
  return x.with(y);
}

}  // namespace sonant
