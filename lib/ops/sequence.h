#pragma once

#include <vector>

#include "core/tensor.h"

namespace sonant {

// Where a row of a [batch * frames, ...] matrix stands in its sequence.
struct Positions {
  const Index* lengths;
  Index frames;

  SONANT_SHARED bool is_real(Index row) const { return row % frames < lengths[row / frames]; }
};

// Rows of unequal length, padded. Padded cells are finite and mean nothing: every op that sums or looks across frames
// passes them over, and their gradient is zero. Data from elsewhere comes in through mask_padding.
struct Sequence {
  Tensor values;   // [batch, frames, ...]
  Tensor lengths;  // [batch], on the same device

  Index batch() const { return values.size(0); }
  Index frames() const { return values.size(1); }
  Device device() const { return values.device(); }
  Positions positions() const { return {lengths.data<Index>(), frames()}; }

  // Other values for the same frames.
  Sequence with(Tensor other) const { return {std::move(other), lengths}; }
};

// Checks each length against the padded size, since no kernel can.
Tensor make_lengths(const std::vector<Index>& lengths, Index padded_size, Device device);

// Every row at its full length.
Sequence whole_sequence(Tensor values);

// Sets the padded cells to zero, whatever they hold.
Sequence mask_padding(const Sequence& x);

}  // namespace sonant
