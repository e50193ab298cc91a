#pragma once

#include <span>
#include <vector>

#include "core/types.h"

namespace sonant {

struct PolyphaseFilter;

// Resamples consecutive blocks of one signal to STOI's 10 kHz with Octave's polyphase filter. Published scores depend
// on this filter, so a better one would not do.
class StoiResampler {
 public:
  explicit StoiResampler(Index sample_rate);

  // Appends the samples that `block` completes to `output`.
  void process(std::span<const float> block, bool is_last, std::vector<float>& output);

 private:
  const PolyphaseFilter* filter_ = nullptr;  // null at 10 kHz
  std::vector<float> pending_;               // the inputs that later outputs need
  Index time_ = 0;                           // of the next output within `pending_`, at the upsampled rate
  Index input_count_ = 0, output_count_ = 0;
};

}  // namespace sonant
