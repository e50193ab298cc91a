#include "audio/audio_extensions.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <string_view>

namespace sonant {
namespace {

constexpr auto primary_extensions =
    std::to_array<std::string_view>({".wav", ".rf64", ".flac", ".ogg", ".oga", ".opus", ".mp3"});

constexpr auto secondary_extensions =
    std::to_array<std::string_view>({".aif", ".aifc", ".aiff", ".au", ".bwf", ".caf", ".mp1", ".mp2", ".mpa", ".mpga",
                                     ".nist", ".snd", ".sph", ".voc", ".w64", ".wave"});

constexpr auto undecodable_extensions = std::to_array<std::string_view>(
    {".3g2", ".3ga", ".3gp",  ".3gpp", ".aac",  ".ac3",  ".amr", ".ape", ".asf", ".avi", ".awb", ".ds2", ".dsf",
     ".dss", ".dts", ".eac3", ".flv",  ".gsm",  ".m2ts", ".m4a", ".m4b", ".m4p", ".m4r", ".m4v", ".mka", ".mkv",
     ".mov", ".mp4", ".mpc",  ".mpeg", ".mpg",  ".mts",  ".mxf", ".ogv", ".qta", ".ra",  ".rm",  ".shn", ".spx",
     ".ts",  ".tta", ".vob",  ".weba", ".webm", ".wma",  ".wmv", ".wv",  ".wv1", ".wv2"});

constexpr auto headerless_extensions =
    std::to_array<std::string_view>({".alaw", ".pcm", ".raw", ".sln", ".ulaw", ".vox"});

}  // namespace

ExtensionClass get_extension_class(const fs::path& path) {
  std::string extension = path.extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (std::ranges::contains(primary_extensions, extension)) return ExtensionClass::primary;
  if (std::ranges::contains(secondary_extensions, extension)) return ExtensionClass::secondary;
  if (std::ranges::contains(undecodable_extensions, extension)) return ExtensionClass::undecodable;
  if (std::ranges::contains(headerless_extensions, extension)) return ExtensionClass::headerless;
  return ExtensionClass::not_audio;
}

}  // namespace sonant
