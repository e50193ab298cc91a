#include "deepxi/model.h"

#include <algorithm>
#include <cmath>

#include "core/log.h"
#include "data/column_statistics.h"
#include "deepxi/input.h"
#include "deepxi/mixture.h"
#include "deepxi/residual_stack.h"
#include "deepxi/targets.h"
#include "ops/launch_teams.h"
#include "ops/losses.h"

namespace sonant::deepxi {
namespace {

struct Spectra {
  Tensor clean, noisy;
};

Spectra spectra_of(const MixtureTensors& batch, const InvertibleStft& transform) {
  const Index frames = transform.frames_for(batch.speech.values.columns());
  const Mixture mixture = mixture_of(batch);
  return {stft(mixture.clean, transform.analysis, frames), stft(mixture.noisy, transform.analysis, frames)};
}

}  // namespace

Model::Model(Parameters& parameters, const Settings& settings)
    : settings_(settings), network_(make_network(Scope(parameters), settings)) {
  if (settings.target != Target::xi) return;
  const Scope statistics = Scope(parameters) / "snr";
  snr_mean_ = &statistics.buffer("mean", {settings.bins()}, 0);
  snr_deviation_ = &statistics.buffer("deviation", {settings.bins()}, 1);
}

void Model::place_on(Device device) {
  if (settings_.network == NetworkKind::resnet && runs_teams(device) &&
      !fits_tuned_stack(device, settings_.width, settings_.bottleneck, settings_.taps)) {
    log_info("the fused kernels do not support this model's sizes, so it uses the general kernels");
  }
  transform_.emplace(settings_.window, settings_.hop, device);
  if (settings_.target == Target::xi) unmapping_.emplace(device);
}

void Model::fit_statistics(const Mixer& mixer, Index seed) const {
  if (settings_.target != Target::xi) return;
  constexpr Index mixtures = 1000;
  const Index items = std::ssize(mixer.lengths()), bins = settings_.bins();
  // On the CPU, so that every device starts from the same figures.
  const InvertibleStft on_cpu(settings_.window, settings_.hop, cpu);
  ColumnStatistics statistics = measure_columns(mixtures, bins, [&](Index mixture, ColumnTotals& totals) {
    Random random = Random(seed).fork("statistics").fork(mixture);
    const Index item = random.below(items);
    const Spectra spectra = spectra_of(MixtureTensors(mixer.make_batch({{&item, 1}, 0, random}).tensors), on_cpu);
    const Tensor decibels = prior_snr(spectra.clean, spectra.noisy);
    totals.add_rows(std::span(decibels.data(), decibels.count()));
  });
  statistics.raise_deviation_to(1);  // a band may be empty in every file
  snr_mean_->upload<float>(statistics.mean);
  snr_deviation_->upload<float>(statistics.deviation);
}

Tensor Model::compute_input(const Tensor& noisy, Tensor* level_history) const {
  return settings_.input == InputKind::magnitude ? magnitude(noisy) : compute_normalized_input(noisy, level_history);
}

std::optional<Index> Model::get_context_frames() const {
  const Index level_context = settings_.input == InputKind::normalized ? level_frames - 1 : 0;
  return network().context_frames().transform([&](Index frames) { return frames + level_context; });
}

Tensor Model::loss(const MixtureTensors& batch) const {
  const Spectra spectra = spectra_of(batch, transform());
  // A filter changes no bin's SNR, so the targets need no filtering.
  const Tensor filtered = batch.band_gains ? filter_spectra(spectra.noisy, batch.band_gains) : spectra.noisy;
  const Sequence logits = network()({compute_input(filtered, nullptr), batch.frame_counts}, nullptr);
  if (settings_.target == Target::mask) return mask_loss(logits, spectra.clean, spectra.noisy, settings_.loss);
  return binary_cross_entropy(logits, map_snr(prior_snr(spectra.clean, spectra.noisy), *snr_mean_, *snr_deviation_));
}

Tensor Model::estimate_snr(const Tensor& noisy, StreamState* state) const {
  const Tensor input = compute_input(noisy, state == nullptr ? nullptr : &state->level_history);
  const Tensor logits = network()(whole_sequence(input), state == nullptr ? nullptr : &state->network).values;
  return settings_.target == Target::mask ? snr_of_mask(logits) : (*unmapping_)(logits, *snr_mean_, *snr_deviation_);
}

}  // namespace sonant::deepxi
