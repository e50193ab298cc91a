// The header is written here because libsndfile's RF64 writer marks even a small file as WAVE_FORMAT_EXTENSIBLE, which
// simple readers such as Python's `wave` refuse.

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstring>

#include "audio/audio_file.h"
#include "io/hash.h"

namespace sonant {
namespace {

static_assert(std::endian::native == std::endian::little);

bool is_float(SampleDepth depth) { return depth == SampleDepth::float32 || depth == SampleDepth::float64; }

Index bytes_per_sample(SampleDepth depth) {
  if (depth == SampleDepth::pcm8) return 1;
  if (depth == SampleDepth::pcm16) return 2;
  if (depth == SampleDepth::pcm24) return 3;
  return depth == SampleDepth::float64 ? 8 : 4;
}

std::string number(Index value, std::size_t width) { return {reinterpret_cast<const char*>(&value), width}; }

std::string chunk(const std::string& name, const std::string& body) {
  return name + number(std::ssize(body), 4) + body;
}

// Below 4 GB and without `metadata_chunks`, integer samples get the plain 44 bytes, which is all that readers such as
// PocketSphinx take.
std::string wav_header(const AudioFormat& format, Index data_size, const std::string& metadata_chunks = "") {
  constexpr Index largest_size = 0xffffffff, long_sizes_chunk = 36;
  const Index width = bytes_per_sample(format.depth), frame_size = width * format.channels;
  const Index frames = data_size / frame_size;
  const std::string encoding = number(is_float(format.depth) ? 3 : 1, 2) + number(format.channels, 2) +
                               number(format.sample_rate, 4) + number(format.sample_rate * frame_size, 4) +
                               number(frame_size, 2) + number(8 * width, 2);
  const std::string format_chunks =
      is_float(format.depth)
          ? chunk("fmt ", encoding + number(0, 2)) + chunk("fact", number(std::min(frames, largest_size), 4))
          : chunk("fmt ", encoding);
  const std::string description = format_chunks + metadata_chunks;
  const Index file_size = 4 + std::ssize(description) + 8 + round_up(data_size, 2);
  if (file_size < largest_size) {
    return "RIFF" + number(file_size, 4) + "WAVE" + description + "data" + number(data_size, 4);
  }
  const std::string long_sizes =
      number(file_size + long_sizes_chunk, 8) + number(data_size, 8) + number(frames, 8) + number(0, 4);
  return "RF64" + number(largest_size, 4) + "WAVE" + chunk("ds64", long_sizes) + description + "data" +
         number(largest_size, 4);
}

template <int width>
std::string encode_integers(std::span<const float> samples) {
  constexpr Index full_scale = Index{1} << (8 * width - 1), zero = width == 1 ? full_scale : 0;
  std::string bytes(samples.size() * width, '\0');
  char* next = bytes.data();
  for (const float sample : samples) {
    const double scaled = std::isnan(sample) ? 0 : static_cast<double>(sample) * full_scale;
    const Index value = std::llrint(std::clamp<double>(scaled, -full_scale, full_scale - 1)) + zero;
    std::memcpy(next, &value, width);
    next += width;
  }
  return bytes;
}

std::string encode(std::span<const float> samples, SampleDepth depth) {
  if (depth == SampleDepth::pcm8) return encode_integers<1>(samples);
  if (depth == SampleDepth::pcm16) return encode_integers<2>(samples);
  if (depth == SampleDepth::pcm24) return encode_integers<3>(samples);
  if (depth == SampleDepth::pcm32) return encode_integers<4>(samples);
  if (depth == SampleDepth::float32) return std::string(bytes_of(samples));
  const std::vector<double> doubles(samples.begin(), samples.end());
  return std::string(bytes_of(std::span(doubles)));
}

// Makes room for RF64's longer header.
void move_contents_on(AtomicFile& file, Index distance, const fs::path& path) {
  file.write(std::string(distance, '\0'));
  const off_t size = lseek(file.descriptor(), 0, SEEK_CUR);
  void* contents = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor(), 0);
  if (contents == MAP_FAILED) throw Error(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
  std::memmove(static_cast<char*>(contents) + distance, contents, size - distance);
  munmap(contents, size);
}

}  // namespace

struct WavWriter::State {
  fs::path path;
  AudioFormat format;
  std::string metadata_chunks;
  AtomicFile file;
  Index data_size = 0;
};

WavWriter::WavWriter(const fs::path& path, const AudioFormat& format) : WavWriter(path, format, "") {}

WavWriter::WavWriter(const fs::path& path, const AudioFormat& format, const std::string& metadata_chunks)
    : state_(new State{path, format, metadata_chunks, AtomicFile(path)}) {
  state_->file.write(wav_header(format, 0, metadata_chunks));
}

WavWriter::~WavWriter() = default;

void WavWriter::write(std::span<const float> interleaved) {
  if (!std::ranges::all_of(interleaved, [](float sample) { return std::isfinite(sample); })) {
    throw Error(fmt::format("cannot write {}: the audio holds samples that are not finite", state_->path.string()));
  }
  const std::string bytes = encode(interleaved, state_->format.depth);
  state_->file.write(bytes);
  state_->data_size += std::ssize(bytes);
}

void WavWriter::commit() {
  AtomicFile& file = state_->file;
  file.write(std::string(state_->data_size % 2, '\0'));
  const std::string header = wav_header(state_->format, state_->data_size, state_->metadata_chunks);
  const Index growth = std::ssize(header) - std::ssize(wav_header(state_->format, 0, state_->metadata_chunks));
  if (growth > 0) move_contents_on(file, growth, state_->path);
  lseek(file.descriptor(), 0, SEEK_SET);
  file.write(header);
  // An output can be made again, and waiting for the disk would dominate a folder of short clips.
  file.commit(/*durable=*/false);
}

std::string encode_pcm16(std::span<const float> samples) { return encode(samples, SampleDepth::pcm16); }

std::vector<float> decode_pcm16(std::string_view bytes) {
  std::vector<float> samples(bytes.size() / 2);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    std::int16_t value = 0;
    std::memcpy(&value, &bytes[2 * i], sizeof value);
    samples[i] = static_cast<float>(value) / 32768;
  }
  return samples;
}

std::string encode_wav(std::span<const float> samples, Index sample_rate) {
  const std::string data = encode_pcm16(samples);
  return wav_header({.sample_rate = sample_rate}, std::ssize(data)) + data;
}

}  // namespace sonant
