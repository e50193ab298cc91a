#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/tensor.h"
#include "deepxi/gain_rule.h"

namespace sonant::deepxi {

// As the command line has them, in the order of GainRule.
const std::vector<std::string>& gain_names();
GainRule gain_named(const std::string& name);
inline const std::string& gain_name(GainRule rule) { return gain_names()[static_cast<std::size_t>(rule)]; }

struct GainChoice {
  std::optional<GainRule> rule;             // by default the model's own
  std::optional<double> attenuation_limit;  // dB
};

// Ephraim and Malah's gains for the amplitude and its logarithm, from the a priori and a posteriori SNRs as power
// ratios.
double mmse_stsa(double xi, double gamma);
double mmse_lsa(double xi, double gamma);

// From the a priori SNR in dB to a gain, with gamma = xi + 1, as Deep Xi takes it.
class Gain {
 public:
  Gain(GainRule rule, std::optional<double> attenuation_limit, Device device);
  Tensor operator()(const Tensor& decibels) const;

 private:
  GainRule rule_;
  float least_ = 0;
  Tensor table_;  // of the MMSE gains, which have no cheap formula
};

// From the logits of the xi target to the a priori SNR in dB.
class SnrUnmapping {
 public:
  explicit SnrUnmapping(Device device);
  Tensor operator()(const Tensor& logits, const Tensor& mean, const Tensor& deviation) const;

 private:
  Tensor normal_scores_;
};

// The a priori SNR in dB whose constrained Wiener gain is the mask sigmoid(logits).
Tensor snr_of_mask(const Tensor& logits);

// DeepMMSE's estimate of each bin's noise power, from noisy spectra and their a priori SNR in dB.
Tensor noise_power(const Tensor& noisy, const Tensor& decibels);

}  // namespace sonant::deepxi
