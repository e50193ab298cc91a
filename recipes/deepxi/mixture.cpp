#include "deepxi/mixture.h"

#include "deepxi/mixture_kernels.h"
#include "deepxi/targets.h"
#include "ops/reduce.h"
#include "ops/stft.h"

namespace sonant::deepxi {
namespace {

// The first `samples` of each row, times the row's scale if there are any.
Tensor scaled_rows(const Tensor& signals, Index samples, const Tensor& scales = {}) {
  Tensor result = Tensor::empty({signals.rows(), samples}, signals.device());
  launch(signals.device(), result.rows() * divide_up(samples, Stretches::size), Stretches::size,
         ScaleRows{signals.data(), scales.data(), signals.columns(), {samples}, result.data()});
  return result;
}

Sequence add_noises(const Sequence& first, const Tensor& more, const Tensor& powers) {
  const Device device = first.device();
  const Index samples = first.values.columns();
  const Tensor energies = sum_rows(device, more.rows(), samples, SquaredCell{more.data(), samples});
  const Tensor first_energy = energy_of(first), total = empty_like(first.values);
  launch(device, first.batch() * divide_up(samples, Stretches::size), Stretches::size * more.size(1),
         SumNoises{first.values.data(),
                   more.data(),
                   first_energy.data(),
                   energies.data(),
                   powers.data(),
                   more.size(1),
                   {samples},
                   total.data()});
  return first.with(total);
}

}  // namespace

// Both are cut into blocks, whose spectra are multiplied; a transform of twice the block leaves room for each tail.
Sequence reverberate(const Sequence& signals, const Sequence& responses) {
  constexpr Index block = 2048;
  const Device device = signals.device();
  const Tensor ones = Tensor::empty({2 * block}, device);
  launch(device, ones.count(), FillWithOnes{ones.data()});
  const Framing cutting{ones.slice(0, block), 2 * block, block}, joining{ones, 2 * block, block};
  const Index samples = signals.values.columns(), blocks = divide_up(samples, block);
  const Index parts = divide_up(responses.values.columns(), block);
  const Tensor dry = stft(signals, cutting, blocks), room = stft(responses, cutting, parts), wet = empty_like(dry);
  launch(device, signals.batch() * blocks, parts * cutting.bins(),
         ConvolveBlocks{dry.data(), room.data(), blocks, parts, cutting.bins(), wet.data()});
  return signals.with(scaled_rows(overlap_add(wet, joining), samples));
}

Mixture mixture_of(const MixtureTensors& batch) {
  const AugmentationTensors& extra = batch.augmentation;
  if (!extra.levels) return {batch.speech, mix(batch.speech, batch.noise, batch.snr)};
  const auto in_room = [&](const Tensor& taps) {
    return extra.responses.columns() > 1 ? reverberate(batch.speech, {extra.responses, taps}) : batch.speech;
  };
  const auto at_level = [&](const Sequence& signals) {
    return signals.with(scaled_rows(signals.values, signals.values.columns(), extra.levels));
  };
  const Sequence noise =
      extra.more_noises.rank() == 3 ? add_noises(batch.noise, extra.more_noises, extra.noise_powers) : batch.noise;
  return {at_level(in_room(extra.early_taps)), at_level(mix(in_room(extra.taps), noise, batch.snr))};
}

}  // namespace sonant::deepxi
