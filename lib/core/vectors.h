#pragma once

#include <string_view>

namespace sonant {

enum class VectorLevel { baseline, avx2, avx512 };

// The widest vector instructions of this processor. SONANT_VECTORS=baseline|avx2 lowers it.
VectorLevel vector_level();
std::string_view name_of(VectorLevel level);

namespace detail {

// `flatten` pulls the whole call tree into each copy, so all of it is compiled for that copy's instructions.
// target_clones cannot do this job in g++ 12: its avx2 clone lacks FMA, and its arch= clones refuse to inline.
#ifdef __x86_64__
template <class Work>
[[gnu::flatten, gnu::target("avx512f,avx512dq,avx512bw,avx512vl,avx2,fma")]] void run_avx512(const Work& work) {
  work.template operator()<16>();
}
template <class Work>
[[gnu::flatten, gnu::target("avx2,fma")]] void run_avx2(const Work& work) {
  work.template operator()<8>();
}
#endif
template <class Work>
[[gnu::flatten, gnu::noinline]] void run_baseline(const Work& work) {
  work.template operator()<4>();
}

}  // namespace detail

// Runs `[&]<int floats_per_vector>() { ... }`, compiled for the widest vectors of this processor.
template <class Work>
void with_vector_width(const Work& work) {
#ifdef __x86_64__
  if (vector_level() == VectorLevel::avx512) return detail::run_avx512(work);
  if (vector_level() == VectorLevel::avx2) return detail::run_avx2(work);
#endif
  detail::run_baseline(work);
}

// The same for plain loops, which the compiler vectorises.
template <class Work>
void vectorized(const Work& work) {
  with_vector_width([&]<int>() { work(); });
}

}  // namespace sonant
