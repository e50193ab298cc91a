#pragma once

#include <vector>

#include "audio/audio_file.h"

namespace sonant {

// The audio files that INPUT arguments name: files as they are, folders searched at any depth. A missing one, or a
// folder without audio, is a UsageError.
std::vector<fs::path> expand_audio_inputs(const std::vector<fs::path>& arguments,
                                          FileTest is_wanted = has_audio_extension);

}  // namespace sonant
