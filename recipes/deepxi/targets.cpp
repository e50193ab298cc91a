#include "deepxi/targets.h"

#include "deepxi/kernels.h"
#include "deepxi/mixture_kernels.h"
#include "ops/reduce.h"

namespace sonant::deepxi {

Tensor energy_of(const Sequence& signals) {
  const Index samples = signals.values.columns();
  return sum_rows(signals.device(), signals.batch(), samples, SquaredCell{signals.values.data(), samples},
                  signals.lengths);
}

Sequence mix(const Sequence& speech, const Sequence& noise, const Tensor& snr) {
  expect_shapes(speech.values.shape() == noise.values.shape() && snr.count() == speech.batch(), "mix",
                "it takes speech and noise [batch, samples] and SNRs [batch]", {speech.values, noise.values, snr});
  const Index samples = speech.values.columns();
  const Tensor speech_energy = energy_of(speech), noise_energy = energy_of(noise), gain = empty_like(snr);
  launch(snr.device(), snr.count(), NoiseGain{speech_energy.data(), noise_energy.data(), snr.data(), gain.data()});
  const Tensor noisy = empty_like(speech.values);
  launch(snr.device(), speech.batch() * divide_up(samples, Stretches::size), Stretches::size,
         AddNoise{speech.values.data(), noise.values.data(), gain.data(), {samples}, noisy.data()});
  return speech.with(noisy);
}

Tensor prior_snr(const Tensor& clean, const Tensor& noisy) {
  expect_shapes(clean.shape() == noisy.shape(), "prior_snr", "both spectra need one shape", {clean, noisy});
  Tensor decibels = Tensor::empty({clean.size(0), clean.size(1), clean.size(2)}, clean.device());
  launch(clean.device(), decibels.count(), PriorSnr{clean.data(), noisy.data(), decibels.data()});
  return decibels;
}

Tensor map_snr(const Tensor& decibels, const Tensor& mean, const Tensor& deviation) {
  Tensor mapped = empty_like(decibels);
  launch(mapped.device(), mapped.rows(), mapped.columns(),
         MapSnr{decibels.data(), mean.data(), deviation.data(), mapped.columns(), mapped.data()});
  return mapped;
}

Tensor mask_loss(const Sequence& logits, const Tensor& clean, const Tensor& noisy, const MaskLossSettings& settings) {
  expect_shapes(clean.shape() == noisy.shape() && clean.count() == 2 * logits.values.count(), "mask_loss",
                "each bin of both spectra needs one logit", {logits.values, clean, noisy});
  const Device device = logits.device();
  const Index batch = logits.batch(), frames = logits.frames(), bins = logits.values.columns();
  const Tensor frame_errors = Tensor::empty({batch, frames}, device), frame_energies = empty_like(frame_errors);
  const Tensor frame_floors = empty_like(frame_errors), frame_entropies = empty_like(frame_errors);
  const Tensor slopes = empty_like(logits.values), entropy_slopes = empty_like(slopes);
  launch(device, batch * frames, 4 * bins,
         MaskFrameErrors{logits.values.data(), clean.data(), noisy.data(), logits.positions(), bins,
                         static_cast<float>(settings.error_floor), static_cast<float>(settings.cross_entropy_weight),
                         frame_errors.data(), frame_floors.data(), frame_energies.data(), frame_entropies.data(),
                         slopes.data(), entropy_slopes.data()});
  const auto sum_frames = [&](const Tensor& values) {
    return sum_rows(device, batch, frames, Cell{values.data(), frames}, logits.lengths);
  };
  const Tensor errors = sum_frames(frame_errors), floors = sum_frames(frame_floors);
  const Tensor energies = sum_frames(frame_energies), entropies = sum_frames(frame_entropies);
  // The backward pass calls this too, which keeps the four tensors alive until then.
  const auto get_sums = [=] {
    return MaskUtteranceSums{errors.data(), floors.data(), energies.data(), entropies.data()};
  };
  const Tensor losses = empty_like(errors);
  launch(device, batch, MaskUtteranceLoss{get_sums(), losses.data()});
  Tensor total = sum_all(losses);

  if (tracked(logits.values)) {
    record(total, [=, lengths = logits.lengths, dlogits = Gradient(logits.values)](const Tensor& dtotal) {
      launch(device, batch * frames, bins,
             MaskLossBackward{slopes.data(),
                              entropy_slopes.data(),
                              dtotal.data(),
                              get_sums(),
                              {lengths.data<Index>(), frames},
                              bins,
                              dlogits.sink()});
    });
  }
  return total;
}

}  // namespace sonant::deepxi
