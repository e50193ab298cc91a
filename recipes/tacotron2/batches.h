#pragma once

#include <span>
#include <vector>

#include "tacotron2/corpus.h"
#include "tacotron2/network.h"

namespace sonant::tacotron2 {

struct Sentence {
  std::span<const Id> tokens;
  Id speaker = 0;
};

// On the CPU, padded to `tokens`.
Text collate_text(std::span<const Sentence> sentences, Index tokens);

// The tensors of a batch, by name.
struct TeacherTensors {
  explicit TeacherTensors(const std::vector<Tensor>& tensors)
      : text{{tensors[0], tensors[1]}, tensors[2]},
        mel{tensors[3], tensors[4]},
        previous{tensors[5], tensors[6]},
        stop(tensors[7]) {}

  Text text;
  Sequence mel;       // [batch, steps * reduction, bands], standardised
  Sequence previous;  // [batch, steps, bands]: the frame before each step
  Tensor stop;        // [batch, steps, 1]: 1 at the last step
};

struct Padding {
  Index tokens = 0, steps = 0;

  // The least that holds these items.
  static Padding of(std::span<const Item* const> items, Index reduction);
};

// Its counts are for the loss terms: the mel before and after the postnet, stopping, and guided attention.
Batch collate(std::span<const Item* const> items, Padding padding, Index reduction, const ColumnStatistics& statistics);

}  // namespace sonant::tacotron2
