#pragma once

#include "io/files.h"

namespace sonant {

// What a file's extension indicates. Among files with the same stem, the lowest class is preferred.
enum class ExtensionClass {
  primary,      // WAV, FLAC, Ogg and MP3, which other formats are converted to
  secondary,    // the other formats that can be decoded, such as AIFF and SPHERE
  undecodable,  // audio and video formats that must be converted first
  headerless,   // samples without a sample rate or an encoding
  not_audio
};

// Ignores letter case.
ExtensionClass get_extension_class(const fs::path& path);

}  // namespace sonant
