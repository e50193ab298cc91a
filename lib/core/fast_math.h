#pragma once

#include <cmath>

#include "core/bf16.h"

// Branch-free functions for kernel bodies: g++ vectorises these, as it does the standard ones only under -ffast-math.
// They are good to a few units of 1e-7, and pass NaN on.
namespace sonant::fast {

// A NaN in `value` survives these.
SONANT_SHARED float at_least(float value, float low) { return value < low ? low : value; }
SONANT_SHARED float at_most(float value, float high) { return value > high ? high : value; }
SONANT_SHARED float clamp(float value, float low, float high) { return at_most(at_least(value, low), high); }
SONANT_SHARED float relu(float value) { return at_least(value, 0); }

SONANT_SHARED bool is_finite(float value) { return (bits_of(value) & 0x7f800000) != 0x7f800000; }

SONANT_SHARED float exp(float x) {
#ifdef __CUDA_ARCH__
  return __expf(at_most(x, 88));
#else
  x = clamp(x, -87, 88);
  // Adding 1.5 * 2^23 leaves the nearest whole power of two in the low bits.
  const float shifted = x * 1.44269504F + 12582912.0F;
  const float power = shifted - 12582912.0F;
  const float r = x - power * 0.693359375F + power * 2.12194440e-4F;
  const float series =
      1 + r * (1 + r * (1 / 2.0F + r * (1 / 6.0F + r * (1 / 24.0F + r * (1 / 120.0F + r * (1 / 720.0F))))));
  return series * float_from_bits((bits_of(shifted) + 127) << 23);
#endif
}

// For x above zero.
SONANT_SHARED float log(float x) {
#ifdef __CUDA_ARCH__
  return __logf(x);
#else
  // x = mantissa * 2^power, with the mantissa between the square roots of a half and of two.
  const auto power = static_cast<std::int32_t>(bits_of(x) - 0x3f3504f3) >> 23;
  const float mantissa = float_from_bits(bits_of(x) - (static_cast<std::uint32_t>(power) << 23));
  const float s = (mantissa - 1) / (mantissa + 1), q = s * s;
  const float series = s * (2 + q * (2 / 3.0F + q * (2 / 5.0F + q * (2 / 7.0F + q * (2 / 9.0F)))));
  return series + static_cast<float>(power) * 0.693147181F + x * 0;  // x * 0 is NaN unless x is finite
#endif
}

SONANT_SHARED float sigmoid(float x) {
#ifdef __CUDA_ARCH__
  return __fdividef(1, 1 + exp(-x));  // an exact division branches, which keeps a loop's loads apart
#else
  return 1 / (1 + exp(-x));
#endif
}

SONANT_SHARED float tanh(float x) { return 2 * sigmoid(2 * x) - 1; }

// log(1 + exp(x))
SONANT_SHARED float softplus(float x) { return relu(x) + log(1 + exp(-std::fabs(x))); }

// The standard normal distribution function, by Abramowitz and Stegun's formula 26.2.17.
SONANT_SHARED float normal_cdf(float x) {
  const float t = 1 / (1 + 0.2316419F * std::fabs(x));
  const float series =
      t * (0.319381530F + t * (-0.356563782F + t * (1.781477937F + t * (-1.821255978F + t * 1.330274429F))));
  const float tail = 0.398942280F * exp(-0.5F * x * x) * series;
  return x < 0 ? tail : 1 - tail;
}

}  // namespace sonant::fast
