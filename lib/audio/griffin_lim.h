#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "audio/mel_definition.h"

namespace sonant {

// Sound from a mel spectrogram, with no model: the fast Griffin-Lim of Perraudin, Balazs and Søndergaard, 2013.
// Each iteration fits the bands of its own spectrum to the mel, where the original restores magnitudes that were
// guessed beforehand. So harmonics that the bands blur can form again. On the CPU, many threads may share one.
class GriffinLim {
 public:
  static constexpr Index default_iterations = 60;

  GriffinLim(const MelDefinition& definition, Device device);

  // From a mel [frames, n_mels] that is not standardised, frames * hop samples in step with the recording that it came
  // from. They are finite whatever the mel holds, and turned down as a whole if they would clip.
  std::vector<float> waveform_of(std::span<const float> mel, Index iterations = default_iterations,
                                 std::uint64_t seed = 0) const;

 private:
  Tensor band_magnitudes(std::span<const float> mel) const;
  Tensor inverse_envelope(Index frames) const;

  Device device_;
  MelTransform transform_;
  std::vector<float> window_;
  float loudest_band_;
};

MelToSound through_griffin_lim(const MelDefinition& definition, Device device);

}  // namespace sonant
