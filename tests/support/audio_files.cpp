#include "support/audio_files.h"

#include <sndfile.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <memory>
#include <numbers>
#include <stdexcept>
#include <string>

#include "core/random.h"

namespace sonant::test {
namespace {

namespace fs = std::filesystem;

constexpr double turn = 2 * std::numbers::pi;

float on_grid(double value) { return static_cast<float>(std::lround(value * 32768)) / 32768; }

int format_for(const fs::path& path) {
  std::string extension = path.extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (extension == ".flac") return SF_FORMAT_FLAC | SF_FORMAT_PCM_16;
  if (extension == ".ogg") return SF_FORMAT_OGG | SF_FORMAT_VORBIS;
  if (extension == ".opus") return SF_FORMAT_OGG | SF_FORMAT_OPUS;
  if (extension == ".mp3") return SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III;
  return SF_FORMAT_WAV | SF_FORMAT_PCM_16;
}

std::unique_ptr<SNDFILE, decltype(&sf_close)> open_sound(const fs::path& path, int mode, SF_INFO& info) {
  SNDFILE* file = sf_open(path.c_str(), mode, &info);
  if (file == nullptr) throw std::runtime_error("cannot open " + path.string() + ": " + sf_strerror(nullptr));
  return {file, sf_close};
}

}  // namespace

std::vector<float> speech_like(Index samples, Index rate, int seed) {
  Random random = Random(seed).fork("speech");
  const double pitch = random.uniform(110, 220), syllables_per_second = random.uniform(3, 5);
  const double start = random.uniform(0, turn);
  const double harmonics = std::floor(std::min(4500.0, 0.4 * static_cast<double>(rate)) / pitch);
  std::vector<float> signal(samples);
  double phase = start;
  for (Index sample = 0; sample < samples; ++sample) {
    const double time = static_cast<double>(sample) / static_cast<double>(rate);
    phase += turn * pitch * (1 + 0.1 * std::sin(turn * 1.3 * time + start)) / static_cast<double>(rate);
    // The sum of decay^k sin(k phase) in closed form; a changing decay stands for changing vowels.
    const double decay = 0.8 + 0.08 * std::sin(turn * 2.1 * time + 2 * start);
    const double tail = std::sin((harmonics + 1) * phase) - decay * std::sin(harmonics * phase);
    const double tone = (decay * std::sin(phase) - std::pow(decay, harmonics + 1) * tail) /
                        (1 - 2 * decay * std::cos(phase) + decay * decay);
    const double loudness = 0.55 + 0.45 * std::sin(turn * syllables_per_second * time + start);
    signal[sample] = on_grid(0.8 * (1 - decay) * loudness * tone);
  }
  return signal;
}

std::vector<float> noise_like(Index samples, int seed) {
  Random random = Random(seed).fork("noise");
  std::vector<float> signal(samples);
  for (float& sample : signal) sample = on_grid(random.uniform(-0.1, 0.1));
  return signal;
}

fs::path write_audio(const fs::path& path, const std::vector<float>& interleaved, Index rate, int channels,
                     int sndfile_format) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  SF_INFO info{.samplerate = static_cast<int>(rate),
               .channels = channels,
               .format = sndfile_format != 0 ? sndfile_format : format_for(path)};
  const auto file = open_sound(path, SFM_WRITE, info);
  // Without clipping libsndfile scales by 32767, but reads back by 32768.
  sf_command(file.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);
  // The Vorbis encoder keeps each piece on the stack.
  const Index piece = Index{4096} * channels;
  for (Index done = 0; done < std::ssize(interleaved); done += piece) {
    const Index count = std::min(piece, std::ssize(interleaved) - done);
    if (sf_write_float(file.get(), interleaved.data() + done, count) != count) {
      throw std::runtime_error("cannot write " + path.string() + ": " + sf_strerror(file.get()));
    }
  }
  return path;
}

SoundFile read_audio(const fs::path& path) {
  SF_INFO info{};
  const auto file = open_sound(path, SFM_READ, info);
  std::vector<float> samples(info.frames * info.channels);
  samples.resize(sf_read_float(file.get(), samples.data(), std::ssize(samples)));
  return {std::move(samples), info.samplerate, info.channels, info.format};
}

}  // namespace sonant::test
