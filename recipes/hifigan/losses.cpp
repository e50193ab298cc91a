#include "hifigan/losses.h"

#include <cmath>

#include "hifigan/loss_kernels.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"

namespace sonant::hifigan {
namespace {

constexpr float faintest_power = 1e-7F;
constexpr double spectral_scale = 40;  // brings that loss to about the size of the mel's

// The mean over the cells of x, times `weight`. `target` is what `distance` points into, if anything.
template <class Distance>
Tensor weighed_mean(Distance distance, const Tensor& x, const Tensor& target, double weight) {
  const auto scale = static_cast<float>(weight / static_cast<double>(x.count()));
  Tensor total = sum_rows(x.device(), 1, x.count(), DistanceCell<Distance>{distance, x.data(), scale});
  if (tracked(x)) {
    record(total, [distance, x, target, scale](const Tensor& dtotal) {
      launch(x.device(), x.count(),
             DistanceBackward<Distance>{distance, x.data(), dtotal.data(), scale, Gradient(x).sink()});
    });
  }
  return total;
}

Tensor feature_distance(const Tensor& x, const Tensor& target, float slope, Index items) {
  expect_shapes(x.shape() == target.shape(), "feature_distance", "both sides need one shape", {x, target});
  return weighed_mean(FeatureDistance{target.data(), slope}, x, target, static_cast<double>(items));
}

void add_to(Tensor& total, const Tensor& term) { total = total ? add(total, term) : term; }

MelTransform full_band_transform(MelDefinition definition, Device device) {
  definition.preset = MelPreset::hifigan;
  definition.min_hz = 0;
  definition.max_hz = static_cast<double>(definition.sample_rate) / 2;
  return definition.transform(device);
}

}  // namespace

Tensor discriminator_loss(const std::vector<Judgement>& both, Index items) {
  Tensor total;
  for (const Judgement& judgement : both)
    add_to(total, weighed_mean(ScoreDistance{judgement.scores.count() / 2}, judgement.scores, {},
                               static_cast<double>(2 * items)));
  return total;
}

Tensor adversarial_loss(const std::vector<Judgement>& generated, Index items) {
  Tensor total;
  for (const Judgement& judgement : generated)
    add_to(total,
           weighed_mean(ScoreDistance{judgement.scores.count()}, judgement.scores, {}, static_cast<double>(items)));
  return total;
}

Tensor feature_loss(const std::vector<Judgement>& generated, const std::vector<Judgement>& real, Index items) {
  Tensor total;
  for (std::size_t number = 0; number < real.size(); ++number) {
    for (std::size_t layer = 0; layer < real[number].features.size(); ++layer)
      add_to(total, feature_distance(generated[number].features[layer], real[number].features[layer], leak, items));
    add_to(total, feature_distance(generated[number].scores, real[number].scores, 1, items));
  }
  return total;
}

SpectralLosses::SpectralLosses(MelDefinition definition, Device device)
    : transform_(full_band_transform(definition, device)) {
  for (const Index size : {definition.fft_size / 4, definition.fft_size / 2, definition.fft_size})
    resolutions_.push_back(
        {Tensor::from(periodic_hann(size), device), size, size / 4, size / 2, SignalEdges::reflected});
}

Tensor SpectralLosses::mel(const Tensor& generated, const Tensor& real) const {
  const auto mel_of = [&](const Tensor& waveforms) {
    return mel_spectrogram(whole_sequence(waveforms), transform_).values;
  };
  return feature_distance(mel_of(generated), mel_of(real), 1, real.rows());
}

Tensor SpectralLosses::spectral(const Tensor& generated, const Tensor& real) const {
  Tensor total;
  for (const Framing& framing : resolutions_) {
    const auto magnitudes = [&](const Tensor& waveforms) {
      return magnitude(stft(whole_sequence(waveforms), framing, waveforms.columns() / framing.hop + 1), faintest_power);
    };
    const Tensor target = magnitudes(real);
    // Magnitudes grow with the root of the window.
    const double scale = spectral_scale / std::pow(framing.fft_size, 0.25) / static_cast<double>(resolutions_.size());
    add_to(total, weighed_mean(SpectralDistance{target.data()}, magnitudes(generated), target,
                               scale * static_cast<double>(real.rows())));
  }
  return total;
}

}  // namespace sonant::hifigan
