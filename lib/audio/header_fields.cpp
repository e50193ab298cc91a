#include "audio/header_fields.h"

#include <fmt/core.h>

#include <cstdint>

#include "core/wording.h"

namespace sonant {

Index read_integer(std::string_view bytes, std::size_t offset, std::size_t width, bool is_big_endian) {
  std::uint64_t value = 0;
  for (std::size_t digit = 0; digit < width; ++digit) {
    const std::size_t index = offset + (is_big_endian ? digit : width - 1 - digit);
    value = value << 8 | (index < bytes.size() ? static_cast<unsigned char>(bytes[index]) : 0);
  }
  return static_cast<Index>(value);
}

void check_declared_length(const AudioSource& source, Index declared_bytes, Index available_bytes) {
  if (declared_bytes <= available_bytes) return;
  source.fail_as_truncated(fmt::format("its header promises {} bytes of audio, and {} are there",
                                       with_commas(declared_bytes), with_commas(available_bytes)));
}

bool is_placeholder_length(Index declared_bytes, Index available_bytes) {
  // ffmpeg writes 2^32 - 1, or the largest 64-bit value. sox, arecord and GStreamer write about 2^31. Others write 0.
  if (declared_bytes <= 0 || declared_bytes == 0xffffffff || declared_bytes >= Index{1} << 62) return true;
  if (declared_bytes >= 0x7fff0000 && declared_bytes <= 0x80000000) return true;
  // Speech servers write a round number such as 2,000,000,000, give or take their header. A real length is almost never
  // that round, so truncated files are still detected.
  constexpr Index max_header_bytes = 128;
  const auto is_near_multiple = [&](Index unit) {
    return declared_bytes >= unit - max_header_bytes &&
           (declared_bytes + max_header_bytes) % unit <= 2 * max_header_bytes;
  };
  const bool is_round =
      is_near_multiple(100'000'000) || (declared_bytes > 200'000'000 && is_near_multiple(Index{1} << 24));
  return is_round && declared_bytes > available_bytes;
}

}  // namespace sonant
