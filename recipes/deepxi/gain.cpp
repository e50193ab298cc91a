#include "deepxi/gain.h"

#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/expint.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.h"
#include "core/launch.h"
#include "deepxi/kernels.h"

namespace sonant::deepxi {
namespace {

struct Grid {
  float first, last, steps_per_unit;

  Index steps() const { return std::lround((last - first) * steps_per_unit); }
  Table over(const Tensor& values) const { return {values.data(), first, steps_per_unit, static_cast<float>(steps())}; }

  template <class Function>
  Tensor sample(Device device, Function function) const {
    std::vector<float> values(steps() + 1);
    for (std::size_t step = 0; step < values.size(); ++step) {
      values[step] = static_cast<float>(function(first + static_cast<double>(step) / steps_per_unit));
    }
    return Tensor::from(values, device);
  }
};

constexpr Grid logit_grid{-20, 20, 64};
constexpr Grid decibel_grid{-120, 70, 16};

// The x whose standard normal distribution function is sigmoid(logit).
double normal_score(double logit) {
  const double tail = 1 / (1 + std::exp(std::abs(logit)));
  return std::copysign(std::numbers::sqrt2 * boost::math::erfc_inv(2 * tail), logit);
}

}  // namespace

const std::vector<std::string>& gain_names() {
  static const std::vector<std::string> names{"mmse-lsa", "mmse-stsa", "wf", "srwf", "cwf", "ibm"};
  return names;
}

GainRule gain_named(const std::string& name) {
  const auto found = std::ranges::find(gain_names(), name);
  if (found == gain_names().end())
    throw UsageError(fmt::format("there is no gain '{}'; choose one of {}", name, fmt::join(gain_names(), ", ")));
  return static_cast<GainRule>(found - gain_names().begin());
}

double mmse_stsa(double xi, double gamma) {
  xi = std::max(xi, 1e-12);
  gamma = std::max(gamma, 1e-12);
  const double wiener = xi / (1 + xi), nu = wiener * gamma;
  if (nu > 1000) return wiener * (1 + 1 / (4 * nu) + 1 / (32 * nu * nu));  // the Bessel functions would overflow
  return std::sqrt(std::numbers::pi * nu) / (2 * gamma) * std::exp(-nu / 2) *
         ((1 + nu) * std::cyl_bessel_i(0, nu / 2) + nu * std::cyl_bessel_i(1, nu / 2));
}

double mmse_lsa(double xi, double gamma) {
  xi = std::max(xi, 1e-12);
  const double wiener = xi / (1 + xi);
  return wiener * std::exp(boost::math::expint(1, wiener * std::max(gamma, 1e-12)) / 2);
}

Gain::Gain(GainRule rule, std::optional<double> attenuation_limit, Device device) : rule_(rule) {
  if (attenuation_limit) {
    if (!(*attenuation_limit >= 0))
      throw UsageError(
          fmt::format("--attenuation-limit is {}, but must be 0 dB or more, such as 12", *attenuation_limit));
    least_ = static_cast<float>(std::pow(10, -*attenuation_limit / 20));
  }
  if (rule != GainRule::mmse_lsa && rule != GainRule::mmse_stsa) return;
  table_ = decibel_grid.sample(device, [&](double decibels) {
    const double xi = std::pow(10, decibels / 10);
    return rule == GainRule::mmse_lsa ? mmse_lsa(xi, xi + 1) : mmse_stsa(xi, xi + 1);
  });
}

Tensor Gain::operator()(const Tensor& decibels) const {
  Tensor gain = empty_like(decibels);
  launch(gain.device(), gain.rows(), gain.columns(),
         GainFromSnr{decibels.data(), rule_, decibel_grid.over(table_), least_, gain.columns(), gain.data()});
  return gain;
}

SnrUnmapping::SnrUnmapping(Device device) : normal_scores_(logit_grid.sample(device, normal_score)) {}

Tensor SnrUnmapping::operator()(const Tensor& logits, const Tensor& mean, const Tensor& deviation) const {
  Tensor decibels = empty_like(logits);
  launch(logits.device(), logits.rows(), logits.columns(),
         UnmapSnr{logits.data(), mean.data(), deviation.data(), logit_grid.over(normal_scores_), logits.columns(),
                  decibels.data()});
  return decibels;
}

Tensor snr_of_mask(const Tensor& logits) {
  Tensor decibels = empty_like(logits);
  launch(logits.device(), logits.count(), SnrOfMask{logits.data(), decibels.data()});
  return decibels;
}

Tensor noise_power(const Tensor& noisy, const Tensor& decibels) {
  Tensor power = empty_like(decibels);
  launch(power.device(), power.count(), NoisePower{noisy.data(), decibels.data(), power.data()});
  return power;
}

}  // namespace sonant::deepxi
