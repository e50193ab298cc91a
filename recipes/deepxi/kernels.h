#pragma once

#include "core/fast_math.h"
#include "core/tape.h"
#include "deepxi/gain_rule.h"
#include "ops/sequence.h"
#include "ops/stft_kernels.h"

namespace sonant::deepxi {

constexpr float decibels_per_neper = 8.68588964F;

// The noise's spectrum is the difference of the other two.
struct PriorSnr {
  const float *clean, *noisy;
  float* decibels;

  SONANT_SHARED void operator()(Index bin) const {
    const float real = noisy[2 * bin] - clean[2 * bin], imaginary = noisy[2 * bin + 1] - clean[2 * bin + 1];
    const float ratio = power_of(clean, bin) / fast::at_least(real * real + imaginary * imaginary, 1e-12F);
    decibels[bin] = 4.34294482F * fast::log(fast::at_least(ratio, 1e-12F));
  }
};

struct MapSnr {
  const float *decibels, *mean, *deviation;
  Index bins;
  float* mapped;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    lanes.each(bins, [&](Index i) {
      mapped[row * bins + i] = fast::normal_cdf((decibels[row * bins + i] - mean[i]) / deviation[i]);
    });
  }
};

// A function sampled at even steps, read by linear interpolation, and constant beyond its ends.
struct Table {
  const float* values;
  float first, steps_per_unit, last_step;

  SONANT_SHARED float operator()(float x) const {
    const float place = fast::clamp((x - first) * steps_per_unit, 0, last_step);
    const int below = place >= 1 ? static_cast<int>(fast::at_most(place, last_step - 1)) : 0;  // 0 for NaN too
    return values[below] + (place - static_cast<float>(below)) * (values[below + 1] - values[below]);
  }
};

struct UnmapSnr {
  const float *logits, *mean, *deviation;
  Table normal_score;
  Index bins;
  float* decibels;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    lanes.each(bins, [&](Index i) {
      decibels[row * bins + i] = mean[i] + deviation[i] * normal_score(logits[row * bins + i]);
    });
  }
};

struct SnrOfMask {
  const float* logits;
  float* decibels;
  SONANT_SHARED void operator()(Index i) const { decibels[i] = decibels_per_neper * logits[i]; }
};

// xi / (1 + xi)
SONANT_SHARED float wiener_gain(float decibels) { return fast::sigmoid(decibels * (2 / decibels_per_neper)); }

struct GainFromSnr {
  const float* decibels;
  GainRule rule;
  Table mmse_gain;
  float least;
  Index bins;
  float* gain;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const auto apply = [&](auto gain_at) {
      lanes.each(bins,
                 [&](Index i) { gain[row * bins + i] = fast::at_least(gain_at(decibels[row * bins + i]), least); });
    };
    if (rule == GainRule::wiener) return apply([](float snr) { return wiener_gain(snr); });
    if (rule == GainRule::root_wiener) return apply([](float snr) { return std::sqrt(wiener_gain(snr)); });
    if (rule == GainRule::constrained_wiener) return apply([](float snr) { return wiener_gain(snr / 2); });
    if (rule == GainRule::binary) return apply([](float snr) { return snr > 0 ? 1.0F : 0.0F; });
    apply(mmse_gain);
  }
};

// With gamma = xi + 1, DeepMMSE's gain on the noisy power is 1 / (1 + xi).
struct NoisePower {
  const float *noisy, *decibels;
  float* power;
  SONANT_SHARED void operator()(Index bin) const { power[bin] = power_of(noisy, bin) * wiener_gain(-decibels[bin]); }
};

// With magnitudes compressed by a square root, 0.7 of the squared magnitude error plus 0.3 of the squared complex error
// is estimate^2 + clean^2 - 2 estimate clean agreement.
struct MaskBin {
  float mask, estimate, clean, agreement;

  SONANT_SHARED MaskBin(const float* logits, const float* clean_spectra, const float* noisy_spectra, Index bin) {
    const float clean_size = std::sqrt(power_of(clean_spectra, bin)),
                noisy_size = std::sqrt(power_of(noisy_spectra, bin));
    const float dot =
        clean_spectra[2 * bin] * noisy_spectra[2 * bin] + clean_spectra[2 * bin + 1] * noisy_spectra[2 * bin + 1];
    mask = fast::sigmoid(logits[bin]);
    estimate = std::sqrt(mask * noisy_size);
    clean = std::sqrt(clean_size);
    agreement = 0.7F + 0.3F * fast::at_most(dot / (clean_size * noisy_size + 1e-20F), 1);
  }

  SONANT_SHARED float error() const {
    return (estimate - clean) * (estimate - clean) + 2 * estimate * clean * (1 - agreement);
  }
  SONANT_SHARED float slope_in_logit() const { return (estimate - clean * agreement) * estimate * (1 - mask); }
};

struct MaskFrameErrors {
  const float *logits, *clean, *noisy;
  Positions positions;
  Index bins;
  float error_floor, cross_entropy_weight;
  float *errors, *floors, *energies, *entropies, *slopes, *entropy_slopes;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index first = row * bins, count = positions.is_real(row) ? bins : 0;
    const float error = lanes.sum(count, [&](Index i) {
      const MaskBin bin(logits, clean, noisy, first + i);
      slopes[first + i] = bin.slope_in_logit();
      return bin.error();
    });
    const float energy = lanes.sum(count, [&](Index i) { return std::sqrt(power_of(clean, first + i)); });
    const float noisy_energy = lanes.sum(count, [&](Index i) { return std::sqrt(power_of(noisy, first + i)); });
    // The weighted mean over the utterance's bins.
    const Index element_count = positions.lengths[row / positions.frames] * bins;
    const float weight = cross_entropy_weight / fast::at_least(static_cast<float>(element_count), 1);
    const float entropy = lanes.sum(count, [&](Index i) {
      const float logit = logits[first + i];
      const float ideal_mask =
          std::sqrt(fast::at_most(power_of(clean, first + i) / (power_of(noisy, first + i) + 1e-30F), 1));
      entropy_slopes[first + i] = weight * (fast::sigmoid(logit) - ideal_mask);
      return fast::softplus(logit) - ideal_mask * logit;
    });
    lanes.once([&] {
      entropies[row] = weight * entropy;
      errors[row] = error;
      floors[row] = error_floor * noisy_energy;
      energies[row] = energy;
    });
  }
};

constexpr float mask_loss_floor = 1e-6F;

// The sums of MaskFrameErrors over each utterance.
struct MaskUtteranceSums {
  const float *errors, *floors, *energies, *entropies;

  SONANT_SHARED float get_error(Index row) const { return errors[row] + floors[row] + mask_loss_floor; }
  SONANT_SHARED float get_energy(Index row) const { return energies[row] + mask_loss_floor; }
  SONANT_SHARED float get_weight(Index row) const {
    return fast::at_most(get_energy(row) / (floors[row] + mask_loss_floor), 1);
  }
};

struct MaskUtteranceLoss {
  MaskUtteranceSums sums;
  float* losses;

  SONANT_SHARED void operator()(Index row) const {
    losses[row] = sums.get_weight(row) * (fast::log(sums.get_error(row) / sums.get_energy(row)) + sums.entropies[row]);
  }
};

struct MaskLossBackward {
  const float *slopes, *entropy_slopes, *dtotal;
  MaskUtteranceSums sums;
  Positions positions;
  Index bins;
  Sink dlogits;

  SONANT_SHARED void operator()(Index row, Lanes lanes) const {
    const Index first = row * bins;
    const Index utterance = row / positions.frames;
    const float gradient = *dtotal * sums.get_weight(utterance), scale = gradient / sums.get_error(utterance);
    if (!positions.is_real(row)) return lanes.each(bins, [&](Index i) { dlogits.put(first + i, 0); });
    lanes.each(bins, [&](Index i) {
      dlogits.put(first + i, scale * slopes[first + i] + gradient * entropy_slopes[first + i]);
    });
  }
};

}  // namespace sonant::deepxi
