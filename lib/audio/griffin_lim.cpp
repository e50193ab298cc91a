#include "audio/griffin_lim.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/fast_math.h"
#include "core/random.h"

namespace sonant {
namespace {

constexpr float momentum = 0.9F;  // the usual 0.99 overshoots when magnitudes move too
constexpr float highest_peak = 0.99F;

Tensor white_noise(Index samples, std::uint64_t seed, Device device) {
  Random random(seed);
  std::vector<float> noise(samples);
  for (float& sample : noise) sample = static_cast<float>(random.uniform(-1, 1));
  return Tensor::from(noise, {1, samples}, device);
}

void avoid_clipping(std::vector<float>& samples) {
  float peak = 0;
  for (const float sample : samples) peak = std::max(peak, std::abs(sample));
  if (peak <= highest_peak) return;
  for (float& sample : samples) sample = sample / peak * highest_peak;
}

}  // namespace

GriffinLim::GriffinLim(const MelDefinition& definition, Device device)
    : device_(device),
      transform_(definition.transform(device)),
      window_(transform_.framing.window.values()),
      // At full scale no bin exceeds half the window, and a band's weights sum to the bins in a hertz.
      loudest_band_(static_cast<float>(definition.window * definition.fft_size) /
                    static_cast<float>(2 * definition.sample_rate)) {}

// Kept to what a recording can have, so that nothing overflows. NaN becomes silence.
Tensor GriffinLim::band_magnitudes(std::span<const float> mel) const {
  const Index bands = transform_.filterbank.bands();
  if (std::ssize(mel) % bands != 0) {
    throw Error(
        fmt::format("Griffin-Lim got {} values, which are not whole frames of {} bands; give it the mel's own "
                    "definition",
                    mel.size(), bands));
  }
  std::vector<float> magnitudes(mel.size());
  std::transform(mel.begin(), mel.end(), magnitudes.begin(), [&](float value) {
    return std::min(std::max(transform_.floor, fast::exp(value / transform_.log_scale)), loudest_band_);
  });
  return Tensor::from(magnitudes, {1, std::ssize(mel) / bands, bands}, device_);
}

// One over the sum of the squared windows, which turns overlap_add into the least-squares inverse of the STFT.
Tensor GriffinLim::inverse_envelope(Index frames) const {
  constexpr float thinnest = 0.1F;  // samples that the windows hardly reach fade out, where they might blow up
  const Index hop = transform_.framing.hop, window_size = std::ssize(window_);
  std::vector<float> envelope((frames - 1) * hop + window_size);
  for (Index frame = 0; frame < frames; ++frame) {
    for (Index i = 0; i < window_size; ++i) envelope[frame * hop + i] += window_[i] * window_[i];
  }
  for (float& value : envelope) value = 1 / std::max(value, thinnest);
  return Tensor::from(envelope, device_);
}

std::vector<float> GriffinLim::waveform_of(std::span<const float> mel, Index iterations, std::uint64_t seed) const {
  if (mel.empty()) return {};
  const Tensor target = band_magnitudes(mel);
  const Index frames = target.size(1);
  const Tensor envelope = inverse_envelope(frames);

  // The signal is estimated under all of its frames, padding included, so it starts where the first frame does.
  Framing framing = transform_.framing;
  framing.lead = 0;
  const Tensor estimate = Tensor::zeros({1, envelope.count()}, device_);
  Sequence signal = whole_sequence(white_noise(envelope.count(), seed, device_));
  for (Index iteration = 0; iteration < iterations; ++iteration) {
    const Tensor spectra = match_bands(stft(signal, framing, frames), target, transform_.filterbank);
    signal.values = advance_estimate(estimate, overlap_add(spectra, framing), envelope, iteration == 0 ? 0 : momentum);
  }

  std::vector<float> samples = estimate.values();
  samples.erase(samples.begin(), samples.begin() + transform_.framing.lead);
  samples.resize(frames * framing.hop);
  avoid_clipping(samples);
  return samples;
}

MelToSound through_griffin_lim(const MelDefinition& definition, Device device) {
  return [inverter = GriffinLim(definition, device)](std::span<const float> mel) { return inverter.waveform_of(mel); };
}

}  // namespace sonant
