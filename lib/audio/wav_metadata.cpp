#include "audio/wav_metadata.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "audio/audio_source.h"
#include "audio/header_fields.h"
#include "audio/riff.h"

namespace sonant {
namespace {

// Chunks that are computed from the samples, such as PEAK, levl and MD5, would be wrong for the output.
constexpr auto preserved_chunks =
    std::to_array<std::string_view>({"bext", "iXML", "axml", "chna", "cart", "cue ", "LIST", "_PMX", "id3 ", "ID3 "});

}  // namespace

std::string read_broadcast_metadata(const fs::path& path) {
  AudioSource source(path);
  if (!is_wav_header(source.bytes(0, riff_header_size))) return "";
  std::string chunks;
  bool is_broadcast = false;
  Index rf64_data_size = 0;
  for (Index offset = riff_header_size; offset + chunk_header_size <= source.size();) {
    const std::string header = source.bytes(offset, chunk_header_size), id = header.substr(0, 4);
    const Index size = id == "data" && rf64_data_size != 0 ? rf64_data_size : read_integer(header, 4, 4);
    offset += chunk_header_size;
    if (id[0] == '\0' || size < 0 || size > source.size() - offset) break;
    if (id == "ds64") rf64_data_size = read_integer(source.bytes(offset, 16), 8, 8);
    if (std::ranges::contains(preserved_chunks, id))
      chunks += header + source.bytes(offset, size) + std::string(size % 2, '\0');
    is_broadcast |= id == "bext" || id == "iXML";
    offset += size;
    // Some writers omit the padding of an odd chunk, and others pad XML with a space.
    if (size % 2 != 0 && source.bytes(offset, 1).find_first_of(std::string_view("\0 ", 2)) == 0) ++offset;
  }
  return is_broadcast ? chunks : "";
}

}  // namespace sonant
