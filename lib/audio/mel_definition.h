#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "io/schema.h"
#include "ops/mel.h"

namespace sonant {

// Whose padding, magnitude, logarithm and band limits. All have a periodic Hann window and Slaney's filterbank.
enum class MelPreset { nvidia, hifigan, tensorflowtts };
std::string name_of(MelPreset preset);

// Everything that decides a mel spectrogram. Models fit together only if theirs are equal.
struct MelDefinition {
  static constexpr double from_preset = -1;

  MelPreset preset = MelPreset::nvidia;
  Index sample_rate = 22050, fft_size = 1024, window = 1024, hop = 256, n_mels = 80;
  double min_hz = from_preset, max_hz = from_preset;

  // The keys audio.*, and their rules. Reading them replaces `from_preset` with numbers.
  void declare(Schema& schema);

  Index frames_for(Index samples) const;  // one or more, unless there are no samples
  // The least length, from `samples` up, whose frames leave no sample over.
  Index samples_to_cover(Index samples) const {
    return frames_for(samples) * hop >= samples ? samples : round_up(samples, hop);
  }
  // Whether a waveform of `samples` can be that of a mel: as it was, or made as long as the frames.
  bool fits(Index samples, Index frames) const;
  double seconds_of(Index frames) const { return static_cast<double>(frames * hop) / static_cast<double>(sample_rate); }
  float silence() const;          // the lowest value of a mel
  double to_natural_log() const;  // a mel times this is a natural logarithm

  std::string text() const;                              // one line with every value
  std::string to_yaml() const;                           // the section `audio`, with these keys alone
  static MelDefinition from_file(const fs::path& path);  // that holds to_yaml()
  bool operator==(const MelDefinition& other) const { return text() == other.text(); }

  // For mel_spectrogram.
  MelTransform transform(Device device) const;
};

// From a mel [frames, n_mels] that is not standardised, frames * hop samples. On the CPU, many threads may call one.
using MelToSound = std::function<std::vector<float>(std::span<const float>)>;

// After the stem of a recording, for the mel that a voice made of it.
inline constexpr const char* aligned_mel_suffix = "-mel.npy";

// Where the definition of stored mels is kept: for all those of a folder, and for one file.
inline fs::path folder_definition_path(const fs::path& folder) { return folder / "features.yaml"; }
inline fs::path own_definition_path(fs::path mel) { return mel.replace_extension(".features.yaml"); }

std::vector<float> periodic_hann(Index size);

}  // namespace sonant
