#pragma once

#include <optional>

#include "audio/audio_file.h"
#include "audio/mel_definition.h"
#include "data/findings.h"

// Arrays in .npy files, for an AudioCache to read in place of audio.
namespace sonant {

inline constexpr const char* misshapen_array = "the array has the wrong shape";
inline constexpr const char* unreadable_array = "the array cannot be read";

inline constexpr Index no_resampling = 1;  // the rate of both the arrays and their definitions

inline constexpr float largest_log_mel = 40;  // real ones lie within 25 of zero

enum class ArrayContent { waveform, log_mel, standardized_mel };

// Values [samples] or [rows, bands] that such content can have, with the bands as its channels. A fault is an
// AudioError with that fix.
MonoAudio read_array(const fs::path& path, ArrayContent content, const std::string& fix);

// What is wrong with the size of a stored mel, if anything: the problem, and what was found and expected.
std::optional<Finding> misfit_of_bands(Index bands, const MelDefinition& definition);
std::optional<Finding> misfit_of_frames(Index frames, Index samples, const MelDefinition& definition);

}  // namespace sonant
