#pragma once

#include "core/fast_math.h"
#include "core/lanes.h"

// Sums of probabilities that are held as logarithms, for kernel bodies.
namespace sonant {

// Finite, so that differences of such logarithms are not NaN.
constexpr double log_of_zero = -1e30;

// A long path's score needs the digits of a double, but the correction to the largest term is small, and does not.
SONANT_SHARED double log_add(double a, double b) {
  return (a > b ? a : b) + fast::log(1 + fast::exp(-std::fabs(static_cast<float>(a - b))));
}

// The logarithm of the sum of exp(term(i)).
template <class Term>
SONANT_SHARED float log_sum_exp(Lanes lanes, Index count, Term term) {
  const float top = lanes.max(count, term);
  return top + fast::log(lanes.sum(count, [&](Index i) { return fast::exp(term(i) - top); }));
}

}  // namespace sonant
