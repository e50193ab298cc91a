#include "audio/containers.h"

#include <fmt/core.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <string_view>

#include "audio/audio_file.h"
#include "audio/header_fields.h"
#include "audio/mpeg_frames.h"
#include "core/wording.h"
#include "io/lfs_pointer.h"

namespace sonant {
namespace {

using namespace std::string_view_literals;

// Formats that neither library decodes, whatever the file's extension: a browser's "WAV" is often WebM.
struct Signature {
  std::size_t offset;
  std::string_view bytes, format_name;
};
constexpr auto undecodable_signatures = std::to_array<Signature>({
    {4, "ftyp", "MP4 or M4A"},
    {0, "\x1a\x45\xdf\xa3", "WebM or Matroska"},
    {0, "\x30\x26\xb2\x75", "Windows Media"},
    {0, "\xff\xf1", "AAC"},
    {0, "\xff\xf9", "AAC"},
    {0, "#!AMR", "AMR"},
    {8, "AVI ", "AVI"},
    {0, "\0\0\1\xba"sv, "MPEG video"},
    {28, "Speex   ", "Speex"},
    {28,
     "\x7f"
     "FLAC",
     "FLAC in Ogg"},
    {28, "\x80theora", "Ogg video"},
});

// How a container stores its chunks: an id, a length, and a body.
struct ChunkSyntax {
  Index first_offset;
  Index id_bytes = 4, length_bytes = 4;
  bool is_big_endian = false;
  Index alignment = 2;
  bool length_includes_header = false;
};

struct Chunk {
  Index offset, length;  // of the body
};

// The first chunk whose id begins with `id`, in the container at `start`.
std::optional<Chunk> find_chunk(AudioSource& source, Index start, const ChunkSyntax& syntax, std::string_view id) {
  const Index header_bytes = syntax.id_bytes + syntax.length_bytes;
  for (Index offset = start + syntax.first_offset; offset + header_bytes <= source.size();) {
    const std::string header = source.bytes(offset, header_bytes);
    Index length = read_integer(header, syntax.id_bytes, syntax.length_bytes, syntax.is_big_endian);
    if (syntax.length_includes_header && length >= header_bytes) length -= header_bytes;
    offset += header_bytes;
    if (header.starts_with(id)) return Chunk{offset, length};
    if (read_integer(header, 0, 4) == 0 || length < 0 || length > source.size()) break;
    offset += round_up(length, syntax.alignment);
  }
  return std::nullopt;
}

// Checks the length of the chunk of samples, which begin `prefix_bytes` into it.
ContainerLayout inspect_samples(const AudioSource& source, Index start, const Chunk& samples, Index prefix_bytes = 0) {
  const Index available_bytes = source.size() - samples.offset;
  if (is_placeholder_length(samples.length, available_bytes))
    return {.start = start, .streamed_samples = std::min(samples.offset + prefix_bytes, source.size())};
  check_declared_length(source, samples.length, available_bytes);
  return {.start = start};
}

ContainerLayout inspect_chunks(AudioSource& source, Index start, const ChunkSyntax& syntax, std::string_view samples_id,
                               Index prefix_bytes = 0) {
  const std::optional<Chunk> samples = find_chunk(source, start, syntax, samples_id);
  return samples ? inspect_samples(source, start, *samples, prefix_bytes) : ContainerLayout{.start = start};
}

// The size of the file without any zeros that pad its end.
Index find_unpadded_size(AudioSource& source) {
  constexpr Index block_bytes = 4096;
  for (Index offset = source.size() / block_bytes * block_bytes; offset >= 0; offset -= block_bytes) {
    const std::size_t last = source.bytes(offset, block_bytes).find_last_not_of('\0');
    if (last != std::string::npos) return offset + static_cast<Index>(last) + 1;
  }
  return 0;
}

// After a WAV file's samples, libsndfile ignores everything. Chunks, tags and padding are harmless, but audio is lost.
void check_wav_trailer(AudioSource& source, Index offset) {
  constexpr Index max_ignored_bytes = 1024;
  const Index trailer_bytes = find_unpadded_size(source) - offset;
  std::string trailer = source.bytes(offset, max_ignored_bytes);
  trailer.erase(0, trailer.find_first_not_of('\0'));
  if (trailer.starts_with("RIFF")) {
    throw AudioError(source.path(), "the file is several WAV files concatenated", "",
                     "join the originals with an audio tool, as in `sox a.wav b.wav joined.wav`");
  }
  if (trailer_bytes <= max_ignored_bytes) return;
  const auto is_printable = [](unsigned char byte) { return std::isprint(byte) != 0; };
  if (trailer.starts_with("ID3") || std::ranges::count_if(trailer.substr(0, 4), is_printable) == 4) return;
  throw AudioError(source.path(), "the file continues after the end that its header gives",
                   fmt::format("{} more bytes", with_commas(trailer_bytes)),
                   "if its recording was interrupted, recover it with `ffmpeg -ignore_length 1 -i NAME.wav NAME.flac`; "
                   "otherwise export it again");
}

ContainerLayout inspect_wav(AudioSource& source, Index start, std::string_view head, bool is_legacy) {
  const ChunkSyntax syntax{.first_offset = 12, .is_big_endian = head.starts_with("RIFX")};
  const bool has_long_lengths = head.substr(std::min<std::size_t>(12, head.size())).starts_with("ds64");
  const Index file_length =
      has_long_lengths ? read_integer(head, 20, 8) : read_integer(head, 4, 4, syntax.is_big_endian);
  const Index available_bytes = source.size() - start - 8;
  std::optional<Chunk> samples = find_chunk(source, start, syntax, "data");
  if (!samples) {
    // libsndfile finds its way through some malformed chunks, such as an odd one without its padding.
    if (!is_placeholder_length(file_length, available_bytes))
      check_declared_length(source, file_length, available_bytes);
    return {.start = start};
  }
  if (has_long_lengths) samples->length = read_integer(head, 28, 8);
  const bool is_complete = file_length == available_bytes && samples->length <= source.size() - samples->offset;
  const ContainerLayout layout =
      is_complete ? ContainerLayout{.start = start} : inspect_samples(source, start, *samples);
  if (!is_legacy && !is_complete && !layout.streamed_samples && file_length < available_bytes)
    check_wav_trailer(source, std::max(samples->offset + round_up(samples->length, 2), start + 8 + file_length));

  constexpr Index mpeg_format_tag = 0x50, mp3_format_tag = 0x55;
  const std::optional<Chunk> format = find_chunk(source, start, syntax, "fmt ");
  const Index format_tag = format ? read_integer(source.bytes(format->offset, 2), 0, 2, syntax.is_big_endian) : 0;
  if (format_tag != mpeg_format_tag && format_tag != mp3_format_tag) return layout;
  source.restrict_to(samples->offset, layout.streamed_samples ? source.size() : samples->length);
  return {.start = inspect_mpeg_stream(source, skip_id3_tags(source, 0)), .is_mp3 = true};
}

// The value of a line "NAME -TYPE VALUE" in a SPHERE header, or an empty string.
std::string_view find_sphere_field(std::string_view header, std::string_view name) {
  const std::size_t line = header.find(fmt::format("\n{} -", name));
  if (line == std::string_view::npos) return {};
  const std::string_view rest = header.substr(header.find(' ', line + name.size() + 2) + 1);
  return rest.substr(0, rest.find('\n'));
}

void inspect_sphere(AudioSource& source, Index start) {
  const auto parse_count = [](std::string_view text) {
    int value = 0;
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    std::from_chars(text.begin(), text.end(), value);
    return Index{std::max(value, 0)};
  };
  const Index header_bytes = std::min(parse_count(source.bytes(start + 8, 8)), Index{1} << 16);
  const std::string header = source.bytes(start, header_bytes);
  if (find_sphere_field(header, "sample_coding").contains("shorten"))
    source.fail_as_undecodable("SPHERE compressed with Shorten");
  const Index channel_count =
      std::clamp<Index>(parse_count(find_sphere_field(header, "channel_count")), 1, most_channels);
  const Index sample_bytes = std::clamp<Index>(parse_count(find_sphere_field(header, "sample_n_bytes")), 1, 8);
  const Index declared_bytes = parse_count(find_sphere_field(header, "sample_count")) * channel_count * sample_bytes;
  check_declared_length(source, declared_bytes, std::max<Index>(source.size() - start - header_bytes, 0));
}

// A Creative Voice file is a sequence of blocks, each with a type byte and a 24-bit length. libsndfile would decode the
// headers of later blocks as samples.
void inspect_voc(AudioSource& source, Index start, std::string_view head) {
  constexpr Index max_trailer_bytes = 16;
  const Index offset = start + read_integer(head, 20, 2);
  const std::string header = source.bytes(offset, 4);
  if (!header.starts_with('\1') && !header.starts_with('\x09')) return;  // the block has no samples
  const Index length = read_integer(header, 1, 3), available_bytes = source.size() - offset - 4;
  check_declared_length(source, length, available_bytes);
  if (available_bytes > length + max_trailer_bytes) source.fail_as_undecodable("VOC with several blocks");
}

void inspect_ogg(AudioSource& source, std::string_view head) {
  constexpr Index header_size = 27, largest_page = 65307;
  const Index tail_offset = std::max<Index>(0, find_unpadded_size(source) - largest_page);
  const std::string tail = source.bytes(tail_offset, 2 * largest_page);
  const std::size_t last_page = tail.rfind(std::string_view("OggS\0", 5));
  if (last_page == std::string::npos) source.fail_as_truncated("it does not end with an Ogg page");
  const std::string_view page = std::string_view(tail).substr(last_page);
  const Index segments = read_integer(page, header_size - 1, 1);
  Index page_size = header_size + segments;
  for (Index segment = 0; segment < segments; ++segment) page_size += read_integer(page, header_size + segment, 1);
  // Voice messengers write whole Opus files without the end-of-stream flag.
  const bool ends = (read_integer(page, 5, 1) & 4) != 0 || head.find("OpusHead") != std::string_view::npos;
  if (page_size > std::ssize(page) || !ends) source.fail_as_truncated("its Ogg stream has no end");
  if (read_integer(page, 14, 4) != read_integer(head, 14, 4)) {
    throw AudioError(source.path(), "the file holds several Ogg streams", "", "convert it to one WAV or FLAC file");
  }
  source.restrict_to(0, tail_offset + static_cast<Index>(last_page) + page_size);
}

}  // namespace

ContainerLayout inspect_container(AudioSource& source, bool is_legacy) {
  const Index start = skip_id3_tags(source, 0);
  const std::string head_bytes = source.bytes(start, 1024);
  if (is_lfs_pointer(head_bytes)) throw AudioError(source.path(), lfs_pointer_problem, "", lfs_pointer_fix);
  const std::string_view head = std::string_view(head_bytes).substr(0, 64);
  const auto has_bytes = [&](std::size_t offset, std::string_view bytes) {
    return offset < head.size() && head.substr(offset).starts_with(bytes);
  };
  if (head.starts_with("RIFF") || head.starts_with("RIFX") || head.starts_with("RF64")) {
    if (has_bytes(8, "WAVE") || head.size() < 12) return inspect_wav(source, start, head, is_legacy);
  } else if (head.starts_with("riff")) {
    constexpr ChunkSyntax wave64{
        .first_offset = 40, .id_bytes = 16, .length_bytes = 8, .alignment = 8, .length_includes_header = true};
    return inspect_chunks(source, start, wave64, "data");
  } else if (head.starts_with("FORM")) {
    constexpr ChunkSyntax iff{.first_offset = 12, .is_big_endian = true};
    return has_bytes(8, "AIF") ? inspect_chunks(source, start, iff, "SSND", 8)
                               : inspect_chunks(source, start, iff, "BODY");
  } else if (head.starts_with("caff")) {
    constexpr ChunkSyntax caf{.first_offset = 8, .length_bytes = 8, .is_big_endian = true, .alignment = 1};
    return inspect_chunks(source, start, caf, "data", 4);
  } else if (head.starts_with(".snd") || head.starts_with("dns.")) {
    const bool is_big_endian = head.starts_with('.');
    return inspect_samples(source, start,
                           {start + read_integer(head, 4, 4, is_big_endian), read_integer(head, 8, 4, is_big_endian)});
  }
  for (const Signature& signature : undecodable_signatures) {
    if (has_bytes(signature.offset, signature.bytes)) source.fail_as_undecodable(signature.format_name);
  }
  if (head.starts_with("NIST_1A")) {
    inspect_sphere(source, start);
  } else if (head.starts_with("Creative Voice File")) {
    inspect_voc(source, start, head);
  } else if (head.starts_with("2BIT")) {  // Audio Visual Research
    const Index frame_bytes = (read_integer(head, 12, 2) == 0 ? 1 : 2) * read_integer(head, 14, 2, true) / 8;
    check_declared_length(source, read_integer(head, 26, 4, true) * frame_bytes, source.size() - start - 128);
  } else if (head.starts_with("ALawSoundFile")) {  // Psion
    check_declared_length(source, read_integer(head, 18, 4, true), source.size() - start - 32);
  } else if (head.starts_with("OggS")) {
    inspect_ogg(source, head);
  } else if (!head.starts_with("fLaC") && (start > 0 || head.starts_with('\xff') || head.starts_with('\0') ||
                                           strcasecmp(source.path().extension().c_str(), ".mp3") == 0)) {
    return {.start = inspect_mpeg_stream(source, start), .is_mp3 = true};
  }
  return {.start = start};
}

void select_archive_entry(AudioSource& source, Index offset) {
  const std::string header = source.bytes(offset, 8);
  if (!header.starts_with("RIFF")) {
    throw AudioError(source.path(), "the archive has no WAV file at the offset", fmt::format("byte {}", offset),
                     "make wav.scp again from this archive, with Kaldi's wav-copy");
  }
  source.restrict_to(offset, 8 + read_integer(header, 4, 4));
}

}  // namespace sonant
