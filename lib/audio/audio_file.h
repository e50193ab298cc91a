#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/types.h"
#include "io/files.h"

namespace sonant {

// What a file may hold. Beyond these, its header or its scale is taken to be wrong.
constexpr Index lowest_sample_rate = 1000, highest_sample_rate = 768000, most_channels = 64;
constexpr float largest_sample = 100;  // 40 dB above full scale

// A recording whose peak is lower holds nothing but dither.
constexpr float silence_peak = 1e-4F;

// How samples are stored. Lossy codecs have no depth, and count as pcm16.
enum class SampleDepth { pcm8, pcm16, pcm24, pcm32, float32, float64 };

struct AudioFormat {
  Index sample_rate = 0;
  Index channels = 1;
  SampleDepth depth = SampleDepth::pcm16;
};

// A file that is not whole, finite audio. what() has the path, the problem and the fix.
struct AudioError : DataError {
  AudioError(const fs::path& path, std::string problem, std::string detail, std::string fix);
  std::string problem;  // the same words for every file with this kind of fault
  std::string detail;   // what is particular to this file, or empty
  std::string fix;
  bool from_system = false;  // the file could not be reached, which says nothing about its bytes
};

// Decodes the formats of libsndfile and libmpg123 from start to end. Separate readers work on separate threads.
class AudioReader {
 public:
  explicit AudioReader(const fs::path& path);
  ~AudioReader();
  const AudioFormat& format() const;
  Index estimated_frame_count() const;  // from the header, or 0 if it has none

  // The next `frames` frames at most, interleaved; empty at the end. An empty, truncated or non-finite file throws
  // AudioError, at the latest when its end is reached.
  std::vector<float> read(Index frames);
  // The same, mixed down to mono by a MonoMixer. Call only one of the two functions on a reader.
  std::vector<float> read_mean(Index frames);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Writes a WAV file atomically. Integer samples are rounded and saturate; what AudioReader gave is written back
// exactly. A sample that is not finite is an Error. Beyond 4 GB the file is RF64.
class WavWriter {
 public:
  WavWriter(const fs::path& path, const AudioFormat& format);
  // `metadata_chunks` are complete RIFF chunks, such as bext and iXML, which are written before the samples.
  WavWriter(const fs::path& path, const AudioFormat& format, const std::string& metadata_chunks);
  ~WavWriter();
  void write(std::span<const float> interleaved);
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct MonoAudio {
  std::vector<float> samples;
  Index sample_rate = 0;
  Index source_channels = 1;
};

// The file mixed down to mono, and resampled to `sample_rate` unless that is 0.
MonoAudio read_mono(const fs::path& path, Index sample_rate = 0);

// Which audio of a file to read. Kaldi's tables can name a channel and an archive entry.
struct AudioSelection {
  std::optional<Index> channel;         // from 0; by default the channels are mixed down
  std::optional<Index> archive_offset;  // of a WAV file inside an archive, in bytes
  bool is_legacy = false;               // data.legacy_audio: mix down with the plain mean, even if the channels cancel
};

// The selected audio at its own sample rate.
MonoAudio read_selection(const fs::path& path, const AudioSelection& selection);

// The bytes of a 16-bit mono WAV file. NaN becomes silence.
std::string encode_wav(std::span<const float> samples, Index sample_rate);

// Raw 16-bit little-endian samples, rounded and saturated as in a file. Decoding passes over an odd last byte.
std::string encode_pcm16(std::span<const float> samples);
std::vector<float> decode_pcm16(std::string_view bytes);

// Whether the extension, in any letter case, is that of an audio or video format. Formats that cannot be decoded are
// included, so that a directory search lists their files and reading them reports the fix.
bool has_audio_extension(const fs::path& path);

using FileTest = bool (*)(const fs::path&);

// The files at any depth below `directory` that `is_selected` accepts, sorted. Hidden files, hidden directories, runs
// and reports are skipped. Links are followed, and a broken link is listed, so that reading it reports it.
std::vector<fs::path> find_files(const fs::path& directory, FileTest is_selected);

// The same, without the files that have a converted copy beside them (memo.m4a beside memo.flac). A warning names
// those.
std::vector<fs::path> find_audio_files(const fs::path& directory, FileTest is_selected = has_audio_extension);

// The recordings of a corpus. With `is_legacy` (data.legacy_audio), those are only WAV, FLAC, Ogg and MP3 files, and a
// warning names the others.
std::vector<fs::path> find_corpus_files(const fs::path& directory, bool is_legacy);

}  // namespace sonant
