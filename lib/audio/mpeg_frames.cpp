#include "audio/mpeg_frames.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "audio/header_fields.h"

namespace sonant {
namespace {

constexpr Index search_block_bytes = 16384, max_frame_bytes = 2881;

// In kbit/s, by the header's bit rate index.
using BitRates = std::array<Index, 16>;
constexpr std::array<BitRates, 3> mpeg1_bit_rates{{
    {0, 32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448, 0},
    {0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 0},
    {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0},
}};
constexpr BitRates mpeg2_layer1_bit_rates{0, 32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256, 0};
constexpr BitRates mpeg2_bit_rates{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0};

bool is_mpeg1(Index header) { return (header >> 19 & 3) == 3; }

// 0 if `header` is not that of a frame.
Index compute_frame_size(Index header) {
  constexpr std::array<Index, 4> mpeg1_rates{44100, 48000, 32000, 0}, rate_divisors{4, 0, 2, 1};
  const Index layer = 4 - (header >> 17 & 3), divisor = rate_divisors[header >> 19 & 3];
  const Index mpeg1_rate = mpeg1_rates[header >> 10 & 3], padding = header >> 9 & 1;
  if (header >> 21 != 0x7ff || layer == 4 || divisor == 0 || mpeg1_rate == 0) return 0;
  const BitRates& bit_rates = is_mpeg1(header) ? mpeg1_bit_rates[layer - 1]
                              : layer == 1     ? mpeg2_layer1_bit_rates
                                               : mpeg2_bit_rates;
  const Index bit_rate = 1000 * bit_rates[header >> 12 & 15], sample_rate = mpeg1_rate / divisor;
  if (bit_rate == 0) return 0;
  if (layer == 1) return (12 * bit_rate / sample_rate + padding) * 4;
  return (layer == 3 && !is_mpeg1(header) ? 72 : 144) * bit_rate / sample_rate + padding;
}

// Other bytes often look like one frame, and almost never like three consecutive ones.
bool starts_with_frames(std::string_view bytes) {
  constexpr Index stream_fields = 0xfffe0c00;  // sync, version, layer and sample rate
  const Index first_header = read_integer(bytes, 0, 4, true);
  for (Index frame = 0, offset = 0; frame < 3; ++frame) {
    const Index header = read_integer(bytes, offset, 4, true), size = compute_frame_size(header);
    if (size == 0 || ((header ^ first_header) & stream_fields) != 0) return false;
    offset += size;
  }
  return true;
}

MpegFrame parse_frame(std::string_view bytes, Index offset) {
  const Index header = read_integer(bytes, 0, 4, true);
  const bool is_mono = (header >> 6 & 3) == 3;
  const std::string_view tag = bytes.substr(is_mpeg1(header) ? (is_mono ? 21 : 36) : (is_mono ? 13 : 21));
  MpegFrame frame{offset, compute_frame_size(header), tag.starts_with("Xing") || tag.starts_with("Info")};
  const bool counts_frames_and_bytes = (read_integer(tag, 4, 4, true) & 3) == 3;
  if (frame.has_info_tag && counts_frames_and_bytes) frame.declared_bytes = read_integer(tag, 12, 4, true);
  return frame;
}

}  // namespace

std::optional<MpegFrame> find_mpeg_frame(AudioSource& source, Index begin, Index end) {
  for (; begin < std::min(end, source.size()); begin += search_block_bytes) {
    const std::string block = source.bytes(begin, search_block_bytes + 3 * max_frame_bytes);
    const auto limit = static_cast<std::size_t>(std::min(search_block_bytes, end - begin));
    for (std::size_t index = 0; (index = block.find('\xff', index)) < limit; ++index) {
      const std::string_view bytes = std::string_view(block).substr(index);
      if (starts_with_frames(bytes)) return parse_frame(bytes, begin + static_cast<Index>(index));
    }
  }
  return std::nullopt;
}

bool is_followed_by_incomplete_frame(AudioSource& source, Index offset) {
  const auto read_frame_size = [&](Index start) {
    return compute_frame_size(read_integer(source.bytes(start, 4), 0, 4, true));
  };
  const Index next = offset + read_frame_size(offset);
  return next + read_frame_size(next) > source.size();
}

Index skip_id3_tags(AudioSource& source, Index offset) {
  while (true) {
    const std::string header = source.bytes(offset, 10);
    if (header.size() < 10 || !header.starts_with("ID3")) return offset;
    Index size = 0;
    for (const char seven_bits : header.substr(6)) size = size << 7 | (seven_bits & 0x7f);
    const bool has_footer = (header[5] & 0x10) != 0;
    offset += size + (has_footer ? 20 : 10);
  }
}

Index inspect_mpeg_stream(AudioSource& source, Index start) {
  const std::optional<MpegFrame> first = find_mpeg_frame(source, start, start + search_block_bytes);
  if (!first) source.fail_as_not_audio();
  // In files that were concatenated, each info tag describes only its own part.
  bool is_concatenated = false;
  for (std::optional<MpegFrame> part = first; part && part->declared_bytes;) {
    // Some encoders count the leading tags too. A shortfall that is smaller than those shows in the count of frames.
    check_declared_length(source, *part->declared_bytes, source.size() - (part->offset - first->offset));
    part = find_mpeg_frame(source, part->offset + std::max(*part->declared_bytes, part->size), source.size());
    is_concatenated = is_concatenated || part;
  }
  return is_concatenated ? first->offset + first->size : first->offset;
}

}  // namespace sonant
