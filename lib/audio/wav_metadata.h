#pragma once

#include <string>

#include "io/files.h"

namespace sonant {

// Returns the chunks of a Broadcast WAV file that stay valid for processed audio of the same rate, channels and length:
// timecode, production notes, track names, markers and tags. Each has its header and padding, as WavWriter takes them.
// The result is empty for a file with neither a bext nor an iXML chunk, so that its output keeps the 44-byte header.
std::string read_broadcast_metadata(const fs::path& path);

}  // namespace sonant
