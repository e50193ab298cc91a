#pragma once

#include <filesystem>
#include <vector>

#include "core/types.h"

// Signals and sound files for tests. Files go straight through libsndfile, so that they check the product's own code.
namespace sonant::test {

// Syllables of a gliding harmonic tone, with a peak under 0.5, on the 16-bit grid. Half a second is enough for STOI.
std::vector<float> speech_like(Index samples, Index rate, int seed);

// White noise with a peak of 0.1, on the 16-bit grid.
std::vector<float> noise_like(Index samples, int seed);

// Writes the file, making its folders, and returns its path. Format 0 is 16-bit WAV or FLAC, Vorbis, Opus or MP3, by
// the extension. Values on the 16-bit grid are stored exactly, and float formats take any value.
std::filesystem::path write_audio(const std::filesystem::path& path, const std::vector<float>& interleaved, Index rate,
                                  int channels = 1, int sndfile_format = 0);

struct SoundFile {
  std::vector<float> samples;  // interleaved
  Index rate;
  int channels;
  int format;
};

SoundFile read_audio(const std::filesystem::path& path);

}  // namespace sonant::test
