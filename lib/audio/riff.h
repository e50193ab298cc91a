#pragma once

#include <string_view>

#include "core/types.h"

namespace sonant {

constexpr Index riff_header_size = 12, chunk_header_size = 8;

// Returns whether `header`, the first riff_header_size bytes of a file, are those of a little-endian WAV file.
inline bool is_wav_header(std::string_view header) {
  return (header.starts_with("RIFF") || header.starts_with("RF64")) && header.ends_with("WAVE");
}

}  // namespace sonant
