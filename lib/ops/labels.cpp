#include "ops/labels.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.h"

namespace sonant {

Sequence make_labels(const std::vector<std::vector<Id>>& transcripts, Index padded_size, Index symbols, Id blank,
                     Device device) {
  const Index batch = std::ssize(transcripts);
  std::vector<Index> lengths(batch);
  std::ranges::transform(transcripts, lengths.begin(), [](const auto& labels) { return std::ssize(labels); });
  const Tensor checked_lengths = make_lengths(lengths, padded_size, device);
  std::vector<Id> ids(batch * padded_size, blank);
  for (Index row = 0; row < batch; ++row) {
    for (Index place = 0; const Id label : transcripts[row]) {
      if (label == blank)
        throw Error(fmt::format("row {} has the blank ({}) as label {}, but a blank is never one", row, blank, place));
      if (label < 0 || label >= symbols)
        throw Error(fmt::format("row {} has {} as label {}, but there are {} symbols", row, label, place, symbols));
      ids[row * padded_size + place++] = label;
    }
  }
  return {Tensor::from(ids, {batch, padded_size}, device), checked_lengths};
}

}  // namespace sonant
