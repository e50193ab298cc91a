#pragma once

#include "ops/sequence.h"

namespace sonant {

constexpr Id no_symbol = -1;

// ids [batch, frames] and a table [symbols, channels] give [batch, frames, channels]; with ids [batch, frames,
// features], each frame is the sum of its features' rows. A real id is in the table, or is `no_symbol`, which adds
// nothing; a padded one may be anything.
Sequence embed(const Sequence& ids, const Tensor& table);

}  // namespace sonant
