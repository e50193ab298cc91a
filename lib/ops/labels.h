#pragma once

#include <vector>

#include "ops/sequence.h"

namespace sonant {

// Transcripts as ids [batch, padded_size], for a loss that aligns them to frames by means of a blank. Checks that each
// label is one of the `symbols` and is not the blank, since no kernel can.
Sequence make_labels(const std::vector<std::vector<Id>>& transcripts, Index padded_size, Index symbols, Id blank,
                     Device device);

}  // namespace sonant
