#pragma once

#include <string_view>

#include "audio/audio_source.h"

// What the parsers of all containers share.
namespace sonant {

// The unsigned integer of `width` bytes at `offset`. Bytes past the end count as zero.
Index read_integer(std::string_view bytes, std::size_t offset, std::size_t width, bool is_big_endian = false);

// Throws an AudioError for a truncated file if `declared_bytes` exceeds `available_bytes`.
void check_declared_length(const AudioSource& source, Index declared_bytes, Index available_bytes);

// Whether `declared_bytes` is a value that a program writes when it cannot seek back to store the real length.
bool is_placeholder_length(Index declared_bytes, Index available_bytes);

}  // namespace sonant
