#include "audio/spectral_stream.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace sonant {

InvertibleStft::InvertibleStft(Index window_size, Index hop, Device device) {
  std::vector<float> window(window_size), dual(window_size);
  std::vector<double> overlapped_power(hop);
  for (Index i = 0; i < window_size; ++i) {
    const double phase = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(window_size - 1);
    window[i] = static_cast<float>(0.54 - 0.46 * std::cos(phase));
    overlapped_power[i % hop] += window[i] * window[i];
  }
  for (Index i = 0; i < window_size; ++i) dual[i] = static_cast<float>(window[i] / overlapped_power[i % hop]);
  analysis = {Tensor::from(window, device), fft_size(window_size), hop, window_size - hop};
  synthesis = analysis;
  synthesis.window = Tensor::from(dual, device);
}

Index InvertibleStft::fft_size(Index window_size) {
  return static_cast<Index>(std::bit_ceil<std::uint64_t>(window_size));
}

double InvertibleStft::centre_of(Index frame) const {
  return static_cast<double>(frame * analysis.hop - analysis.lead) + static_cast<double>(window_size()) / 2;
}

Tensor AnalysisStream::push(std::span<const float> piece, bool last) {
  pending_.insert(pending_.end(), piece.begin(), piece.end());
  Framing framing = transform_.analysis;
  const Index samples = std::ssize(pending_);
  const Index frames = last ? divide_up(samples, framing.hop) : (samples - framing.lead) / framing.hop;
  if (frames == 0) return {};
  framing.lead = 0;  // `pending_` began with it
  Tensor spectra = stft(whole_sequence(Tensor::from(pending_, {1, samples}, framing.window.device())), framing, frames);
  pending_.erase(pending_.begin(), pending_.begin() + std::min(frames * framing.hop, samples));
  return spectra;
}

std::vector<float> SynthesisStream::push(const Tensor& spectra) {
  std::vector<float> samples = overlap_add(spectra, transform_.synthesis).values();
  for (std::size_t i = 0; i < tail_.size(); ++i) samples[i] += tail_[i];
  const Index finished = spectra.size(1) * transform_.synthesis.hop;
  tail_.assign(samples.begin() + finished, samples.end());
  samples.resize(finished);
  const Index dropped = std::min(lead_left_, finished);
  samples.erase(samples.begin(), samples.begin() + dropped);
  lead_left_ -= dropped;
  return samples;
}

}  // namespace sonant
