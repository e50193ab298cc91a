#include "metrics/stoi.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <ranges>
#include <vector>

#include "core/vectors.h"
#include "metrics/stoi_resampler.h"
#include "ops/cpu_fft.h"

namespace sonant {
namespace {

constexpr Index frame_size = 256, hop = 128, fft_size = 512, bands = 15, segment_frames = 30;
constexpr double epsilon = std::numeric_limits<double>::epsilon();

// The FFT bins that bound the third-octave bands from 150 Hz.
constexpr std::array<Index, bands + 1> band_edges{7, 9, 11, 14, 17, 22, 27, 34, 43, 55, 69, 87, 109, 138, 174, 219};

using Bands = std::array<double, bands>;
using Segment = std::array<Bands, segment_frames>;

const std::array<float, frame_size>& hann_window() {
  static const auto window = [] {
    std::array<float, frame_size> values{};
    for (Index sample = 0; sample < frame_size; ++sample) {
      const double angle = 2 * std::numbers::pi * static_cast<double>(sample + 1) / (frame_size + 1);
      values[sample] = static_cast<float>(0.5 - 0.5 * std::cos(angle));
    }
    return values;
  }();
  return window;
}

// The reference leaves out a frame that ends exactly with the signal.
Index frame_count(Index samples) { return divide_up(std::max<Index>(samples - frame_size, 0), hop); }

std::vector<double> compute_frame_energies(const std::vector<float>& signal) {
  const auto& window = hann_window();
  std::vector<double> energies(frame_count(std::ssize(signal)));
  vectorized([&] {
    for (Index frame = 0; frame < std::ssize(energies); ++frame) {
      double energy = 0;
#pragma omp simd reduction(+ : energy)
      for (Index sample = 0; sample < frame_size; ++sample) {
        const double value = signal[frame * hop + sample] * window[sample];
        energy += value * value;
      }
      energies[frame] = energy;
    }
  });
  return energies;
}

std::vector<Bands> band_envelopes(const std::vector<float>& signal) {
  constexpr Index batch = 64, spectrum_size = fft_size + 2;
  const auto& window = hann_window();
  std::vector<Bands> envelopes(frame_count(std::ssize(signal)));
  std::vector<float> frames(batch * fft_size), spectra(batch * spectrum_size);
  for (Index first = 0; first < std::ssize(envelopes); first += batch) {
    const Index count = std::min(batch, std::ssize(envelopes) - first);
    for (Index frame = 0; frame < count; ++frame) {
      const float* input = signal.data() + (first + frame) * hop;
      for (Index sample = 0; sample < frame_size; ++sample)
        frames[frame * fft_size + sample] = input[sample] * window[sample];
    }
    cpu_real_fft(frames.data(), count, fft_size, spectra.data());
    for (Index frame = 0; frame < count; ++frame) {
      const float* parts = spectra.data() + frame * spectrum_size;
      for (Index band = 0; band < bands; ++band) {
        double power = 0;
        for (Index part = 2 * band_edges[band]; part < 2 * band_edges[band + 1]; ++part) {
          power += static_cast<double>(parts[part]) * parts[part];
        }
        envelopes[first + frame][band] = std::sqrt(power);
      }
    }
  }
  return envelopes;
}

// For each band, the sum over time of the products.
Bands products_over_time(const Segment& left, const Segment& right) {
  Bands sums{};
  for (Index frame = 0; frame < segment_frames; ++frame) {
    for (Index band = 0; band < bands; ++band) sums[band] += left[frame][band] * right[frame][band];
  }
  return sums;
}

double sum_of_products(const Segment& left, const Segment& right) {
  double sum = 0;
  for (const double product : products_over_time(left, right)) sum += product;
  return sum;
}

// Gives each band a mean of 0 and a norm of 1.
void normalize_over_time(Segment& segment) {
  Bands sums{};
  for (const Bands& frame : segment) {
    for (Index band = 0; band < bands; ++band) sums[band] += frame[band];
  }
  for (Bands& frame : segment) {
    for (Index band = 0; band < bands; ++band) frame[band] -= sums[band] / segment_frames;
  }
  Bands scales = products_over_time(segment, segment);
  for (double& scale : scales) scale = 1 / (std::sqrt(scale) + epsilon);
  for (Bands& frame : segment) {
    for (Index band = 0; band < bands; ++band) frame[band] *= scales[band];
  }
}

// The same for each frame.
void normalize_over_bands(Segment& segment) {
  for (Bands& frame : segment) {
    double sum = 0, energy = 0;
    for (const double value : frame) sum += value;
    for (double& value : frame) value -= sum / bands;
    for (const double value : frame) energy += value * value;
    const double scale = 1 / (std::sqrt(energy) + epsilon);
    for (double& value : frame) value *= scale;
  }
}

// `processed` at the level of `clean`, with its distortion bounded at 15 dB above the speech.
Segment scaled_and_capped(const Segment& clean, const Segment& processed) {
  const double cap = 1 + std::pow(10.0, 15.0 / 20);
  const Bands energies = products_over_time(processed, processed);
  Bands scales = products_over_time(clean, clean);
  for (Index band = 0; band < bands; ++band)
    scales[band] = std::sqrt(scales[band]) / (std::sqrt(energies[band]) + epsilon);
  Segment result;
  for (Index frame = 0; frame < segment_frames; ++frame) {
    for (Index band = 0; band < bands; ++band) {
      result[frame][band] = std::min(processed[frame][band] * scales[band], clean[frame][band] * cap);
    }
  }
  return result;
}

Intelligibility score_segment(const Bands* clean_frames, const Bands* processed_frames) {
  Segment clean, processed;
  std::copy_n(clean_frames, segment_frames, clean.begin());
  std::copy_n(processed_frames, segment_frames, processed.begin());
  Segment capped = scaled_and_capped(clean, processed);
  for (Segment* segment : {&clean, &processed, &capped}) normalize_over_time(*segment);
  const double stoi = sum_of_products(clean, capped) / bands;
  for (Segment* segment : {&clean, &processed}) normalize_over_bands(*segment);
  return {stoi, sum_of_products(clean, processed) / segment_frames};
}

template <class T>
void erase_first(std::vector<T>& values, Index count) {
  values.erase(values.begin(), values.begin() + count);
}

// One signal on its way to band envelopes. Each buffer holds only what the next stage has not consumed.
struct SignalState {
  StoiResampler resampler;
  std::vector<float> resampled;
  std::vector<float> joined = std::vector<float>(hop);  // the speech frames, overlapped and added
  std::vector<Bands> envelopes;

  // Consumes `count` frames of `resampled`, of which `speech_frames` are kept.
  void add_frames(const std::vector<Index>& speech_frames, Index count) {
    const auto& window = hann_window();
    Index offset = std::ssize(joined) - hop;
    joined.resize(joined.size() + speech_frames.size() * hop);
    for (const Index frame : speech_frames) {
      const float* input = resampled.data() + frame * hop;
      for (Index sample = 0; sample < frame_size; ++sample) joined[offset + sample] += input[sample] * window[sample];
      offset += hop;
    }
    erase_first(resampled, count * hop);
    // The last hop of `joined` is incomplete, and `frame_count` excludes the frame that contains it.
    const std::vector<Bands> new_envelopes = band_envelopes(joined);
    envelopes.append_range(new_envelopes);
    erase_first(joined, std::ssize(new_envelopes) * hop);
  }
};

}  // namespace

struct IntelligibilityMeter::State {
  SignalState scanned, clean, processed;
  double max_energy = 0;
  Intelligibility sums{};
  Index segment_count = 0;

  std::vector<double> measure_frames(const SignalState& signal) {
    std::vector<double> energies = compute_frame_energies(signal.resampled);
    for (const double energy : energies) max_energy = std::max(max_energy, energy);
    return energies;
  }
};

IntelligibilityMeter::IntelligibilityMeter(Index sample_rate) {
  const SignalState signal{StoiResampler(sample_rate)};
  state_ = std::make_unique<State>(signal, signal, signal);
}

IntelligibilityMeter::~IntelligibilityMeter() = default;

void IntelligibilityMeter::scan_reference(std::span<const float> clean, bool is_last) {
  SignalState& signal = state_->scanned;
  signal.resampler.process(clean, is_last, signal.resampled);
  erase_first(signal.resampled, std::ssize(state_->measure_frames(signal)) * hop);
}

void IntelligibilityMeter::add(std::span<const float> clean, std::span<const float> processed, bool is_last) {
  State& state = *state_;
  state.clean.resampler.process(clean, is_last, state.clean.resampled);
  state.processed.resampler.process(processed, is_last, state.processed.resampled);
  const std::vector<double> energies = state.measure_frames(state.clean);
  std::vector<Index> speech_frames;
  for (const auto [frame, energy] : std::views::enumerate(energies)) {
    if (energy > state.max_energy * 1e-4) speech_frames.push_back(frame);
  }
  for (SignalState* signal : {&state.clean, &state.processed}) signal->add_frames(speech_frames, std::ssize(energies));

  const Index count = std::max<Index>(std::ssize(state.clean.envelopes) - segment_frames + 1, 0);
  vectorized([&] {
    for (Index first = 0; first < count; ++first) {
      const Intelligibility score = score_segment(&state.clean.envelopes[first], &state.processed.envelopes[first]);
      state.sums.stoi += score.stoi;
      state.sums.estoi += score.estoi;
    }
  });
  state.segment_count += count;
  for (SignalState* signal : {&state.clean, &state.processed}) erase_first(signal->envelopes, count);
}

std::optional<Intelligibility> IntelligibilityMeter::get_result() const {
  if (state_->segment_count == 0) return std::nullopt;
  const auto count = static_cast<double>(state_->segment_count);
  return Intelligibility{state_->sums.stoi / count, state_->sums.estoi / count};
}

std::optional<Intelligibility> measure_intelligibility(std::span<const float> clean, std::span<const float> processed,
                                                       Index sample_rate) {
  IntelligibilityMeter meter(sample_rate);
  meter.add(clean, processed, true);
  return meter.get_result();
}

}  // namespace sonant
