#include "audio/mel_definition.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "audio/audio_file.h"

namespace sonant {
namespace {

struct Convention {
  const char* name;
  bool is_centred;  // on a multiple of the hop; otherwise on the middle of each hop
  float added_power, floor;
  double to_natural_log, min_hz, max_hz;
};

// In the order of MelPreset.
constexpr Convention conventions[] = {{"nvidia", true, 0, 1e-5F, 1, 0, 8000},
                                      {"hifigan", false, 1e-9F, 1e-5F, 1, 0, 8000},
                                      {"tensorflowtts", true, 0, 1e-10F, std::numbers::ln10, 80, 7600}};

const Convention& convention_of(const MelDefinition& mel) { return conventions[static_cast<int>(mel.preset)]; }

FrameCount frame_count_of(const MelDefinition& mel) { return {mel.hop, convention_of(mel).is_centred ? 1 : 0}; }

double half_rate(const MelDefinition& mel) { return static_cast<double>(mel.sample_rate) / 2; }
double hz_per_bin(const MelDefinition& mel) { return half_rate(mel) * 2 / static_cast<double>(mel.fft_size); }

double lowest_hz(const MelDefinition& mel) { return mel.min_hz < 0 ? convention_of(mel).min_hz : mel.min_hz; }
double highest_hz(const MelDefinition& mel) {
  return mel.max_hz < 0 ? std::min(convention_of(mel).max_hz, half_rate(mel)) : mel.max_hz;
}

// Slaney's scale: linear up to 1 kHz, logarithmic above.
double hz_to_mel(double hz) { return hz < 1000 ? hz * 3 / 200 : 15 + 27 * std::log(hz / 1000) / std::log(6.4); }
double mel_to_hz(double mel) { return mel < 15 ? mel * 200 / 3 : 1000 * std::pow(6.4, (mel - 15) / 27); }

// [n_mels, bins]: triangles of unit area, each reaching to the peaks of its neighbours.
std::vector<float> band_weights(const MelDefinition& mel) {
  const double first = hz_to_mel(lowest_hz(mel)), last = hz_to_mel(highest_hz(mel));
  const auto corner = [&](Index i) {
    return mel_to_hz(std::lerp(first, last, static_cast<double>(i) / static_cast<double>(mel.n_mels + 1)));
  };
  std::vector<float> weights;
  for (Index band = 0; band < mel.n_mels; ++band) {
    const double low = corner(band), peak = corner(band + 1), high = corner(band + 2);
    for (Index bin = 0; bin <= mel.fft_size / 2; ++bin) {
      const double hz = static_cast<double>(bin) * hz_per_bin(mel);
      const double height = std::min((hz - low) / (peak - low), (high - hz) / (high - peak));
      // A bin on a corner stays outside, however the corner was rounded.
      weights.push_back(height > 1e-9 ? static_cast<float>(height * 2 / (high - low)) : 0);
    }
  }
  return weights;
}

std::string fault_of_bands(const MelDefinition& mel) {
  if (highest_hz(mel) > half_rate(mel)) {
    return fmt::format("audio.max_hz ({}) is above half of audio.sample_rate ({}); lower it to {} or less",
                       highest_hz(mel), mel.sample_rate, half_rate(mel));
  }
  if (lowest_hz(mel) >= highest_hz(mel)) {
    return fmt::format("audio.min_hz ({}) is not below audio.max_hz ({}); lower the first or raise the second",
                       lowest_hz(mel), highest_hz(mel));
  }
  const std::vector<float> weights = band_weights(mel);
  const Index bins = mel.fft_size / 2 + 1;
  for (Index band = 0; band < mel.n_mels; ++band) {
    const auto row = weights.begin() + band * bins;
    if (*std::max_element(row, row + bins) > 0) continue;
    return fmt::format(
        "band {} of audio.n_mels ({}) holds no bin of the transform, whose bins lie {:.1f} Hz apart; lower "
        "audio.n_mels or raise audio.fft_size ({})",
        band + 1, mel.n_mels, hz_per_bin(mel), mel.fft_size);
  }
  return "";
}

void add_rules(Schema& schema, MelDefinition& mel) {
  schema.add_rule({"audio.fft_size"}, [&mel]() -> std::string {
    const auto size = static_cast<std::uint64_t>(mel.fft_size);
    if (std::has_single_bit(size)) return "";
    return fmt::format("audio.fft_size ({}) is not a power of two; use {}, which leaves audio.window as it is", size,
                       std::bit_ceil(size));
  });
  schema.add_rule({"audio.window", "audio.fft_size"}, [&mel]() -> std::string {
    if (mel.window <= mel.fft_size) return "";
    return fmt::format("audio.window ({}) is larger than audio.fft_size ({}); shorten it, or set audio.fft_size to {}",
                       mel.window, mel.fft_size, std::bit_ceil(static_cast<std::uint64_t>(mel.window)));
  });
  schema.add_rule({"audio.hop", "audio.window"}, [&mel]() -> std::string {
    if (mel.hop <= mel.window) return "";
    return fmt::format(
        "audio.hop ({}) is larger than audio.window ({}), so samples would be lost; a quarter of the window is usual",
        mel.hop, mel.window);
  });
  schema.add_rule({"audio.max_hz", "audio.min_hz", "audio.n_mels", "audio.fft_size", "audio.sample_rate"}, [&mel] {
    // A model stores numbers, so that a limit left to the preset equals the same limit written out.
    mel.min_hz = lowest_hz(mel);
    mel.max_hz = highest_hz(mel);
    return fault_of_bands(mel);
  });
}

}  // namespace

std::vector<float> periodic_hann(Index size) {
  std::vector<float> window(size);
  for (Index i = 0; i < size; ++i) {
    const double sine = std::sin(std::numbers::pi * static_cast<double>(i) / static_cast<double>(size));
    window[i] = static_cast<float>(sine * sine);
  }
  return window;
}

std::string name_of(MelPreset preset) { return conventions[static_cast<int>(preset)].name; }

void MelDefinition::declare(Schema& schema) {
  constexpr double longest_frame = 16'384;
  std::vector<std::pair<std::string, MelPreset>> presets;
  for (const Convention& convention : conventions) {
    presets.emplace_back(convention.name, static_cast<MelPreset>(presets.size()));
  }
  schema.add("audio.preset", preset, presets, "Whose padding, logarithm and band limits the mels have.").fixed();
  schema.add("audio.sample_rate", sample_rate, "In Hz. Recordings at other rates are resampled.")
      .at_least(lowest_sample_rate)
      .at_most(highest_sample_rate)
      .fixed();
  schema.add("audio.fft_size", fft_size, "Size of the transform: a power of two.")
      .at_least(16)
      .at_most(longest_frame)
      .fixed();
  schema.add("audio.window", window, "Samples in a frame.").at_least(16).at_most(longest_frame).fixed();
  schema.add("audio.hop", hop, "Samples between frames.").at_least(4).fixed();
  schema.add("audio.n_mels", n_mels, "Mel bands.").at_least(2).at_most(512).fixed();
  schema.add("audio.min_hz", min_hz, "Where the lowest band starts. -1 takes the preset's: 0, or 80 for tensorflowtts.")
      .at_least(from_preset)
      .fixed();
  schema
      .add("audio.max_hz", max_hz,
           "Where the highest band ends. -1 takes the preset's, up to half the rate: 8000, or 7600 for tensorflowtts.")
      .at_least(from_preset)
      .fixed();
  add_rules(schema, *this);
}

Index MelDefinition::frames_for(Index samples) const { return frame_count_of(*this)(samples); }

bool MelDefinition::fits(Index samples, Index frames) const {
  return samples == frames * hop || frames_for(samples) == frames;
}

float MelDefinition::silence() const {
  return static_cast<float>(std::log(static_cast<double>(convention_of(*this).floor)) / to_natural_log());
}

double MelDefinition::to_natural_log() const { return convention_of(*this).to_natural_log; }

std::string MelDefinition::text() const {
  return fmt::format("preset {}, sample_rate {}, fft_size {}, window {}, hop {}, n_mels {}, min_hz {}, max_hz {}",
                     convention_of(*this).name, sample_rate, fft_size, window, hop, n_mels, lowest_hz(*this),
                     highest_hz(*this));
}

std::string MelDefinition::to_yaml() const {
  MelDefinition resolved = *this;
  Schema schema;
  resolved.declare(schema);
  schema.read({});
  return schema.to_yaml();
}

MelDefinition MelDefinition::from_file(const fs::path& path) {
  MelDefinition definition;
  Schema schema;
  definition.declare(schema);
  schema.read(Config::from_file(path));
  return definition;
}

MelTransform MelDefinition::transform(Device device) const {
  const Convention& convention = convention_of(*this);
  // Centring the window in the transform moves the frame, and otherwise changes phases alone.
  const Index padding = (convention.is_centred ? fft_size : fft_size - hop) / 2;
  const Framing framing{Tensor::from(periodic_hann(window), device), fft_size, hop, padding - (fft_size - window) / 2,
                        SignalEdges::reflected};
  return {framing,
          frame_count_of(*this),
          Filterbank(band_weights(*this), framing.bins(), device),
          convention.added_power,
          convention.floor,
          static_cast<float>(1 / convention.to_natural_log)};
}

}  // namespace sonant
