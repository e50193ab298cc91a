#include "hifigan/objective.h"

#include "ops/fixed_weights.h"

namespace sonant::hifigan {
namespace {

Tensor one_after_another(const Tensor& first, const Tensor& second) {
  Tensor both = Tensor::empty({2 * first.rows(), first.columns()}, first.device());
  both.part(0, first.shape()).copy_from(first);
  both.part(first.count(), second.shape()).copy_from(second);
  return both;
}

Phase spectral_phase(const Generator& generator, const SpectralLosses& losses, const LossSettings& settings) {
  return {"generator.",
          {{"mel", settings.mel_weight}, {"spectral", settings.spectral_weight}},
          [&](const StepInput& input) {
            const Tensor generated = generator(input.tensors[0]), &real = input.tensors[1];
            return std::vector{losses.mel(generated, real), losses.spectral(generated, real)};
          }};
}

Phase discriminator_phase(const Generator& generator, const Discriminators& discriminators) {
  return {"discriminator.", {{"discriminator"}}, [&](const StepInput& input) {
            const Tensor& real = input.tensors[1];
            return std::vector{
                discriminator_loss(discriminators(one_after_another(real, generator(input.tensors[0]))), real.rows())};
          }};
}

Phase generator_phase(const Generator& generator, const Discriminators& discriminators, const SpectralLosses& losses,
                      const LossSettings& settings) {
  return {"generator.",
          {{"mel", settings.mel_weight}, {"adversarial"}, {"features", settings.feature_weight}},
          [&](const StepInput& input) {
            const FixedWeights fixed;
            const Tensor generated = generator(input.tensors[0]), &real = input.tensors[1];
            const std::vector<Judgement> of_real = discriminators(real), of_generated = discriminators(generated);
            return std::vector{losses.mel(generated, real), adversarial_loss(of_generated, real.rows()),
                               feature_loss(of_generated, of_real, real.rows())};
          }};
}

}  // namespace

std::vector<Phase> training_phases(const Generator& generator, const Discriminators* discriminators,
                                   const SpectralLosses& losses, const LossSettings& settings) {
  if (discriminators == nullptr) return {spectral_phase(generator, losses, settings)};
  std::vector<Phase> phases{discriminator_phase(generator, *discriminators),
                            generator_phase(generator, *discriminators, losses, settings)};
  for (Phase& phase : phases) phase.first_step = settings.spectral_steps;
  // Last, so that the others keep their places in a checkpoint whether it is there or not.
  if (settings.spectral_steps > 0)
    phases.emplace_back(spectral_phase(generator, losses, settings)).end_step = settings.spectral_steps;
  return phases;
}

}  // namespace sonant::hifigan
