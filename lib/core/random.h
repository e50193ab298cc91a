#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "core/types.h"

namespace sonant {

// A counter-based generator. `fork` derives an independent stream, so a draw is a function of the seed and of where
// it is used, never of a thread or of what was drawn elsewhere.
class Random {
 public:
  SONANT_SHARED explicit Random(std::uint64_t seed) : state_(scramble(seed)) {}

  SONANT_SHARED Random fork(Index place) const { return Random(state_ ^ scramble(~static_cast<std::uint64_t>(place))); }

  Random fork(std::string_view name) const {
    Random result = *this;
    for (const char letter : name) result = result.fork(static_cast<unsigned char>(letter));
    return result;
  }

  SONANT_SHARED std::uint64_t bits() { return scramble(state_++); }

  // In [0, 1).
  SONANT_SHARED double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  SONANT_SHARED double uniform(double low, double high) { return low + (high - low) * uniform(); }

  // In [0, count).
  SONANT_SHARED Index below(Index count) { return static_cast<Index>(bits() % static_cast<std::uint64_t>(count)); }

  // std::shuffle's order differs between standard libraries.
  template <class T>
  void shuffle(std::vector<T>& items) {
    for (auto left = static_cast<Index>(items.size()); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  // SplitMix64's output function.
  SONANT_SHARED static std::uint64_t scramble(std::uint64_t value) {
    value = (value + 1) * 0x9e3779b97f4a7c15;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
    value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
    return value ^ (value >> 31);
  }

  std::uint64_t state_;
};

}  // namespace sonant
