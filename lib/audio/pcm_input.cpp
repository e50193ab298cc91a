#include "audio/pcm_input.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <limits>
#include <string_view>
#include <utility>

#include "audio/audio_file.h"
#include "audio/header_fields.h"
#include "audio/riff.h"
#include "core/wording.h"

namespace sonant {
namespace {

constexpr Index sample_size = 2, unbounded = std::numeric_limits<Index>::max();

// A program that writes to a pipe cannot know the data size, and declares either 0 or about 2 GiB or more.
constexpr Index min_placeholder_size = 0x7fff0000;

constexpr auto other_formats = std::to_array<std::pair<std::string_view, std::string_view>>({{"fLaC", "FLAC"},
                                                                                             {"OggS", "Ogg"},
                                                                                             {"ID3\3", "MP3"},
                                                                                             {"ID3\4", "MP3"},
                                                                                             {"FORM", "AIFF"},
                                                                                             {".snd", "AU"},
                                                                                             {"NIST", "SPHERE"},
                                                                                             {"riff", "W64"},
                                                                                             {"RIFX", "RIFX"}});

[[noreturn]] void reject_format(std::string_view description, Index sample_rate) {
  throw DataError(
      fmt::format("the input stream {}, but must be mono 16-bit PCM; pipe it through `ffmpeg -i - -f s16le -ac 1 -ar "
                  "{} -`, or name the file instead of --stream",
                  description, sample_rate));
}

// `chunk` is the start of the body of a fmt chunk.
void check_wav_format(std::string_view chunk, Index sample_rate) {
  constexpr Index pcm = 1, extensible = 0xfffe;
  const Index tag = read_integer(chunk, 0, 2), channel_count = read_integer(chunk, 2, 2);
  const Index declared_rate = read_integer(chunk, 4, 4), bit_count = read_integer(chunk, 14, 2);
  const bool is_pcm = (tag == extensible ? read_integer(chunk, 24, 2) : tag) == pcm;
  if (!is_pcm || channel_count != 1 || bit_count != 8 * sample_size) {
    reject_format(fmt::format("has a WAV header for {} of {}-bit {}", counted(channel_count, "channel"), bit_count,
                              is_pcm ? "PCM" : "samples that are not integer PCM"),
                  sample_rate);
  }
  if (declared_rate != sample_rate) {
    throw DataError(fmt::format("the input stream has a WAV header for {0} Hz, but --rate is {1}; give --rate {0}",
                                declared_rate, sample_rate));
  }
}

}  // namespace

// Returns whether the buffer has reached `min_size`, which it fails to do only at the end of the input.
bool PcmInput::fill_buffer(Index min_size, Index max_size) {
  while (std::ssize(buffer_) < min_size && !is_at_end_) {
    const Index size = std::ssize(buffer_);
    buffer_.resize(max_size);
    const ssize_t count = read(descriptor_, buffer_.data() + size, max_size - size);
    if (count < 0 && errno != EINTR) throw Error(fmt::format("cannot read the input stream: {}", std::strerror(errno)));
    buffer_.resize(size + std::max<Index>(count, 0));
    is_at_end_ = count == 0;
  }
  return std::ssize(buffer_) >= min_size;
}

std::string PcmInput::take_bytes(Index count) {
  fill_buffer(count, count);
  std::string bytes = buffer_.substr(0, count);
  buffer_.erase(0, count);
  return bytes;
}

void PcmInput::skip_bytes(Index count) {
  constexpr Index block_size = 1 << 16;
  while (count > 0 && !take_bytes(std::min(count, block_size)).empty()) count -= block_size;
}

void PcmInput::read_wav_header() {
  constexpr Index max_format_size = 40;
  Index riff_remaining_size = read_integer(take_bytes(riff_header_size), 4, 4) - 4;
  while (true) {
    const std::string header = take_bytes(chunk_header_size);
    if (std::ssize(header) < chunk_header_size)
      throw DataError("the input stream ended inside its WAV header; check the program that writes it");
    const Index size = read_integer(header, 4, 4);
    riff_remaining_size -= chunk_header_size + size;
    if (header.starts_with("data")) {
      if (size == 0 || size >= min_placeholder_size) return;
      remaining_size_ = size - size % sample_size;
      trailer_size_ = std::max<Index>(riff_remaining_size, 0) + size % sample_size;
      return;
    }
    const std::string body = take_bytes(std::min(size, max_format_size));
    if (header.starts_with("fmt ")) check_wav_format(body, sample_rate_);
    skip_bytes(size + size % 2 - std::ssize(body));
    riff_remaining_size -= size % 2;
  }
}

// Bytes that follow a WAV file and are not another one are samples, since its declared size may be a placeholder.
void PcmInput::start_segment() {
  skip_bytes(std::exchange(trailer_size_, 0));
  remaining_size_ = unbounded;
  fill_buffer(riff_header_size, riff_header_size);
  if (is_wav_header(std::string_view(buffer_).substr(0, riff_header_size))) return read_wav_header();
  for (const auto& [signature, name] : other_formats) {
    if (buffer_.starts_with(signature))
      reject_format(fmt::format("has the header of the {} format", name), sample_rate_);
  }
}

std::vector<float> PcmInput::read_samples(Index max_sample_count) {
  while (remaining_size_ == 0) start_segment();
  const Index max_size = std::min(max_sample_count * sample_size, remaining_size_);
  fill_buffer(sample_size, max_size);
  const Index size = std::min(std::ssize(buffer_) / sample_size * sample_size, max_size);
  remaining_size_ -= size;
  return decode_pcm16(take_bytes(size));
}

}  // namespace sonant
