#pragma once

#include <bitset>
#include <span>
#include <vector>

#include "audio/audio_file.h"

namespace sonant {

// Mixes the consecutive blocks of one recording down to mono. The result is the mean of the channels. Where that mean
// would cancel the signal, as with a balanced microphone wired to a stereo input, channels whose polarity is opposite
// to that of the first are inverted before they are averaged.
class MonoMixer {
 public:
  explicit MonoMixer(bool corrects_polarity) : corrects_polarity_(corrects_polarity) {}

  // The polarity is decided once per block, so every reader of a file must use this block size to get the same samples.
  static Index get_block_frames(const AudioFormat& format);

  std::vector<float> mix(std::span<const float> interleaved, Index channel_count);

 private:
  bool corrects_polarity_;
  std::bitset<most_channels> is_inverted_;
};

}  // namespace sonant
