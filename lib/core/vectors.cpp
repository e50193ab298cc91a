#include "core/vectors.h"

#include <algorithm>
#include <cstdlib>

namespace sonant {
namespace {

VectorLevel supported_level() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    return VectorLevel::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return VectorLevel::avx2;
#endif
  return VectorLevel::baseline;
}

VectorLevel allowed_level() {
  const char* limit = std::getenv("SONANT_VECTORS");
  for (const VectorLevel level : {VectorLevel::baseline, VectorLevel::avx2}) {
    if (limit != nullptr && limit == name_of(level)) return level;
  }
  return VectorLevel::avx512;
}

}  // namespace

VectorLevel vector_level() {
  static const VectorLevel level = std::min(supported_level(), allowed_level());
  return level;
}

std::string_view name_of(VectorLevel level) {
  return level == VectorLevel::avx512 ? "avx512" : level == VectorLevel::avx2 ? "avx2" : "baseline";
}

}  // namespace sonant
