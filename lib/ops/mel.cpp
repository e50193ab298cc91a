#include "ops/mel.h"

#include <algorithm>

#include "core/launch.h"
#include "ops/mel_kernels.h"

namespace sonant {
namespace {

Bands bands_of(const Filterbank& filterbank) {
  return {filterbank.weights.data(), filterbank.runs.data<Index>(), filterbank.bands(), filterbank.weights.columns()};
}

// So that a block's frames and spectra never leave the processor's cache.
Tensor compute_in_blocks(const Sequence& signals, const MelTransform& transform, Index frames) {
  constexpr Index block = 64;
  const Index blocks = divide_up(frames, block);
  Tensor mels = Tensor::empty({signals.batch(), frames, transform.filterbank.bands()}, cpu);
  parallel_items(signals.batch() * blocks, [&](Index item) {
    const Index row = item / blocks, first = item % blocks * block;
    const Tensor part = mel_frames({signals.values.slice(row, row + 1), signals.lengths.slice(row, row + 1)}, transform,
                                   first, std::min(block, frames - first));
    mels.part((row * frames + first) * mels.columns(), part.shape()).copy_from(part);
  });
  return mels;
}

}  // namespace

Filterbank::Filterbank(const std::vector<float>& dense_weights, Index bins, Device device) {
  constexpr Index vector = 16;  // runs are widened to whole vectors, which is quicker than their ragged ends
  const Index band_count = std::ssize(dense_weights) / bins;
  std::vector<Index> limits;
  std::vector<float> coverage(bins);
  for (Index band = 0; band < band_count; ++band) {
    const float* weight = dense_weights.data() + band * bins;
    Index begin = 0, end = bins;
    while (end > 0 && weight[end - 1] == 0) --end;
    while (begin < end && weight[begin] == 0) ++begin;
    limits.insert(limits.end(), {begin / vector * vector, std::min(round_up(end, vector), bins)});
    for (Index bin = begin; bin < end; ++bin) coverage[bin] += weight[bin];
  }
  for (float& value : coverage) value = value > 0 ? 1 / value : 0;
  weights = Tensor::from(dense_weights, {band_count, bins}, device);
  runs = Tensor::from(limits, {band_count, 2}, device);
  inverse_coverage = Tensor::from(coverage, device);
}

Sequence mel_spectrogram(const Sequence& signals, const MelTransform& transform) {
  expect_shapes(signals.values.rank() == 2 && transform.filterbank.weights.columns() == transform.framing.bins(),
                "mel_spectrogram", "it takes signals [batch, samples] and a filterbank with a weight for each bin",
                {signals.values, transform.filterbank.weights});
  const Device device = signals.device();
  const Index frames = transform.frames_for(signals.values.columns());
  const Tensor lengths = empty_like(signals.lengths);
  launch(device, signals.batch(),
         CountMelFrames{signals.lengths.data<Index>(), transform.frames_for, lengths.data<Index>()});
  if (device.is_cpu() && !tracked(signals.values)) return {compute_in_blocks(signals, transform, frames), lengths};
  return {mel_frames(signals, transform, 0, frames), lengths};
}

Tensor mel_frames(const Sequence& signals, const MelTransform& transform, Index first, Index count) {
  Framing framing = transform.framing;
  framing.lead -= first * framing.hop;
  const Tensor magnitudes = magnitude(stft(signals, framing, count), transform.added_power);
  Tensor mels = Tensor::empty({signals.batch(), count, transform.filterbank.bands()}, signals.device());
  launch(
      signals.device(), magnitudes.rows(), framing.bins(),
      LogBands{magnitudes.data(), bands_of(transform.filterbank), transform.floor, transform.log_scale, mels.data()});
  if (tracked(magnitudes)) {
    record(mels, [magnitudes, transform](const Tensor& dmels) {
      launch(magnitudes.device(), magnitudes.rows(), magnitudes.columns(),
             LogBandsBackward{magnitudes.data(), dmels.data(), bands_of(transform.filterbank), transform.floor,
                              transform.log_scale, Gradient(magnitudes).zeroed().data()});
    });
  }
  return mels;
}

Tensor match_bands(const Tensor& spectra, const Tensor& target, const Filterbank& filterbank) {
  const Tensor magnitudes = magnitude(spectra), gains = empty_like(magnitudes);
  const Bands bands = bands_of(filterbank);
  expect_shapes(magnitudes.columns() == bands.bins && target.columns() == bands.count && target.rows() == gains.rows(),
                "match_bands", "each frame needs a target for each band of the filterbank",
                {spectra, target, filterbank.weights});
  launch(spectra.device(), gains.rows(), bands.bins,
         BandGains{magnitudes.data(), target.data(), filterbank.inverse_coverage.data(), bands, gains.data()});
  return apply_gain(spectra, gains);
}

Tensor advance_estimate(const Tensor& estimate, const Tensor& sums, const Tensor& inverse_envelope, float momentum) {
  expect_shapes(estimate.count() == sums.count() && inverse_envelope.count() == sums.count(), "advance_estimate",
                "its signals must be equally long", {estimate, sums, inverse_envelope});
  Tensor ahead = empty_like(sums);
  launch(sums.device(), sums.count(),
         AdvanceEstimate{sums.data(), inverse_envelope.data(), momentum, estimate.data(), ahead.data()});
  return ahead;
}

}  // namespace sonant
