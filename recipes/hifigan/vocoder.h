#pragma once

#include <span>
#include <vector>

#include "hifigan/generator.h"
#include "ops/fixed_weights.h"

namespace sonant::hifigan {

// A generator on its device, with the mels that it takes.
struct Vocoder {
  const Generator& generator;
  const MelDefinition& definition;
  Device device;

  // From a mel [frames, n_mels], frames * hop samples.
  std::vector<float> waveform_of(std::span<const float> mel) const;
};

// Vocodes a mel of any length in bounded memory. Each chunk sees all the frames that it depends on, so the samples are
// those of one pass over the whole. It belongs to the thread that made it.
class VocoderStream {
 public:
  explicit VocoderStream(const Vocoder& vocoder) : vocoder_(vocoder) {}

  // The samples that these frames complete.
  std::vector<float> push(std::span<const float> mel, bool last);

 private:
  Vocoder vocoder_;
  FixedWeights fixed_;
  std::vector<float> pending_;
  Index frames_done_ = 0;  // of `pending_`
};

}  // namespace sonant::hifigan
