#pragma once

#include <bit>
#include <cstdint>

#include "core/types.h"

namespace sonant {

SONANT_SHARED std::uint32_t bits_of(float value) {
#ifdef __CUDA_ARCH__
  return __float_as_uint(value);
#else
  return std::bit_cast<std::uint32_t>(value);
#endif
}

SONANT_SHARED float float_from_bits(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __uint_as_float(bits);
#else
  return std::bit_cast<float>(bits);
#endif
}

// The top half of a float, rounded to nearest even; laid out as CUDA's __nv_bfloat16.
struct Bf16 {
  std::uint16_t bits;

  Bf16() = default;
  SONANT_SHARED Bf16(float value) {
    const std::uint32_t whole = bits_of(value);
    // Rounding would carry a NaN with a full mantissa over into zero.
    bits = static_cast<std::uint16_t>(value == value ? (whole + 0x7fff + (whole >> 16 & 1)) >> 16 : 0x7fc0);
  }
  SONANT_SHARED operator float() const { return float_from_bits(static_cast<std::uint32_t>(bits) << 16); }
};

}  // namespace sonant
