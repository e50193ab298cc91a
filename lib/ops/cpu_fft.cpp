// Each vector lane transforms a frame of its own, so the butterflies need no shuffles. A real frame is transformed as
// a complex one of half the size, whose even and odd samples are then pulled apart. It works in place, since
// sixteen frames of 1,024 samples already overflow the first-level cache.

#include "ops/cpu_fft.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numbers>
#include <vector>

#include "core/threads.h"
#include "core/vectors.h"
#include "ops/cpu_vector.h"

namespace sonant {
namespace {

struct Root {
  float real, imaginary;
};

struct Plan {
  Index points = 0;          // of the complex transform: half the frame's size
  std::vector<Root> roots;   // exp(-2 pi i k / size)
  std::vector<Index> place;  // where the transform leaves its k-th result: k with its bits reversed
};

const Plan& plan_for(Index size) {
  static std::mutex mutex;
  static std::map<Index, Plan> plans;
  const std::lock_guard lock(mutex);
  Plan& plan = plans[size];
  if (plan.points > 0) return plan;
  plan.points = size / 2;
  for (Index k = 0; k < size; ++k) {
    const double angle = -2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(size);
    plan.roots.push_back({static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))});
  }
  plan.place.resize(plan.points + 1);
  for (Index k = 1; k < plan.points; ++k) plan.place[k] = plan.place[k / 2] / 2 + k % 2 * plan.points / 2;
  plan.place.back() = plan.points;  // the last bin has a place of its own
  return plan;
}

template <int width>
struct Complex {
  Vector<width> real, imaginary;

  Complex operator+(const Complex& other) const { return {real + other.real, imaginary + other.imaginary}; }
  Complex operator-(const Complex& other) const { return {real - other.real, imaginary - other.imaginary}; }
  Complex operator*(Root root) const {
    return {real * root.real - imaginary * root.imaginary, real * root.imaginary + imaginary * root.real};
  }
  Complex operator*(float scale) const { return {real * scale, imaginary * scale}; }
  Complex conjugate() const { return {real, -imaginary}; }
  Complex times_minus_i() const { return {imaginary, -real}; }
};

// Turns one transform of `span` values into four of a quarter as many, by decimation in frequency.
template <class C>
void split_in_four(C* data, Index span, const Root* roots, Index root_step) {
  const Index quarter = span / 4;
  for (Index i = 0; i < quarter; ++i) {
    C* at = data + i;
    const C even_sum = at[0] + at[2 * quarter], even_difference = at[0] - at[2 * quarter];
    const C odd_sum = at[quarter] + at[3 * quarter];
    const C odd_difference = (at[quarter] - at[3 * quarter]).times_minus_i();
    at[0] = even_sum + odd_sum;
    at[quarter] = (even_sum - odd_sum) * roots[2 * i * root_step];
    at[2 * quarter] = (even_difference + odd_difference) * roots[i * root_step];
    at[3 * quarter] = (even_difference - odd_difference) * roots[3 * i * root_step];
  }
}

// The last splits of a stretch, which stay in registers and have their roots known.
template <Index span, class C>
void finish(C* data) {
  constexpr float half_root = std::numbers::sqrt2_v<float> / 2;
  constexpr Root eighths[] = {{1, 0}, {half_root, -half_root}, {0, -1}, {-half_root, -half_root}};
#pragma GCC unroll 4
  for (Index i = 0; i < span / 2; ++i) {
    const C sum = data[i] + data[i + span / 2], difference = data[i] - data[i + span / 2];
    const Index eighth = i * 8 / span;
    data[i] = sum;
    data[i + span / 2] = eighth == 0   ? difference
                         : eighth == 2 ? difference.times_minus_i()
                                       : difference * eighths[eighth];
  }
  if constexpr (span > 2) {
    finish<span / 2>(data);
    finish<span / 2>(data + span / 2);
  }
}

// Depth first, so that each part is done while it is in the cache: a part is split on reaching its first value.
template <Index smallest, class C>
void transform_down_to(C* data, const Plan& plan) {
  const Index points = plan.points;
  for (Index first = 0; first < points; first += smallest) {
    for (Index span = points, root_step = 2; span > smallest; span /= 4, root_step *= 4) {
      if ((first & (span - 1)) == 0) split_in_four(data + first, span, plan.roots.data(), root_step);
    }
    finish<smallest>(data + first);
  }
}

template <class C>
void transform(C* data, const Plan& plan) {
  if (plan.points == 2) return finish<2>(data);
  if (__builtin_ctzll(plan.points) % 2 == 0) return transform_down_to<4>(data, plan);
  transform_down_to<8>(data, plan);
}

template <class C>
void forward(C* data, const Plan& plan) {
  const Index points = plan.points;
  transform(data, plan);
  data[points] = data[0];
  for (Index k = 0; k <= points / 2; ++k) {
    C &low = data[plan.place[k]], &high = data[plan.place[points - k]];
    const C even = (low + high.conjugate()) * 0.5F;
    const C odd = (low - high.conjugate()).times_minus_i() * plan.roots[k] * 0.5F;
    low = even + odd;
    high = (even - odd).conjugate();
  }
}

// The inverse transform is the conjugate of the forward transform of the conjugate. This leaves out the last step.
template <class C>
void conjugate_of_inverse(C* bins, const Plan& plan) {
  const Index points = plan.points;
  bins[0].imaginary = bins[points].imaginary = C{}.imaginary;
  for (Index k = 0; k <= points / 2; ++k) {
    const C even = bins[k].conjugate() + bins[points - k];
    const C odd = (bins[k].conjugate() - bins[points - k]).times_minus_i() * plan.roots[k];
    bins[k] = even + odd;
    bins[points - k] = (even - odd).conjugate();
  }
  transform(bins, plan);
}

// Gives each of `frames` rows of `size` floats a lane. Spare lanes repeat the last row.
template <int width>
void rows_to_lanes(const float* rows, Index frames, Index size, float* lanes) {
  const auto row_of = [&](Index lane) { return rows + std::min(lane, frames - 1) * size; };
  Index column = 0;
  for (; column + width <= size; column += width) {
    float tile[width * width];
#pragma GCC unroll 16
    for (int lane = 0; lane < width; ++lane) store(tile + lane * width, load<width>(row_of(lane) + column));
    transpose_block<width>(tile, width, lanes + column * width, width);
  }
  for (; column < size; ++column) {
    for (int lane = 0; lane < width; ++lane) lanes[column * width + lane] = row_of(lane)[column];
  }
}

// The reverse, where value(k) is the k-th pair of floats of every row.
template <int width, class Value>
void lanes_to_rows(const Value& value, Index frames, Index size, float* rows) {
  Index column = 0;
  for (; column + width <= size; column += width) {
    float tile[width * width];
#pragma GCC unroll 8
    for (int pair = 0; pair < width / 2; ++pair) {
      const Complex<width> values = value(column / 2 + pair);
      store(tile + 2 * pair * width, values.real);
      store(tile + (2 * pair + 1) * width, values.imaginary);
    }
    transpose_block<width>(tile, width, tile, width);
#pragma GCC unroll 16
    for (int lane = 0; lane < width; ++lane) {
      if (lane < frames) store(rows + lane * size + column, load<width>(tile + lane * width));
    }
  }
  for (; column < size; column += 2) {
    const Complex<width> values = value(column / 2);
    for (Index lane = 0; lane < frames; ++lane) {
      rows[lane * size + column] = values.real[lane];
      rows[lane * size + column + 1] = values.imaginary[lane];
    }
  }
}

template <bool is_inverse>
void transform_frames(const float* input, Index count, Index size, float* output) {
  constexpr Index widest = 16;
  struct alignas(widest * sizeof(float)) Line {
    float lanes[widest];
  };
  const Index input_size = is_inverse ? size + 2 : size;
  const Index output_size = is_inverse ? size : size + 2;
  const Plan& plan = plan_for(size);
  parallel_ranges(divide_up(count, widest), 4, [&](Index begin, Index end) {
    // Kept, because glibc's aligned allocations fragment the heap: gigabytes over the files of a large corpus.
    thread_local std::vector<Line> lines;
    lines.resize(std::max<std::size_t>(lines.size(), size + 2));
    Line* buffer = lines.data();
    with_vector_width([&]<int width>() {
      auto* data = reinterpret_cast<Complex<width>*>(buffer);
      const auto result = [data, place = plan.place.data()](Index k) {
        // Built from its parts: g++ copies a whole struct in halves of an AVX2 vector, which stalls the next load.
        const Complex<width>& value = data[place[k]];
        return Complex<width>{value.real, is_inverse ? -value.imaginary : value.imaginary};
      };
      for (Index first = begin * widest; first < std::min(count, end * widest); first += width) {
        const Index frames = std::min<Index>(width, count - first);
        rows_to_lanes<width>(input + first * input_size, frames, input_size, reinterpret_cast<float*>(data));
        is_inverse ? conjugate_of_inverse(data, plan) : forward(data, plan);
        lanes_to_rows<width>(result, frames, output_size, output + first * output_size);
      }
    });
  });
}

}  // namespace

void cpu_real_fft(const float* frames, Index count, Index size, float* spectra) {
  transform_frames<false>(frames, count, size, spectra);
}

void cpu_inverse_real_fft(const float* spectra, Index count, Index size, float* frames) {
  transform_frames<true>(spectra, count, size, frames);
}

}  // namespace sonant
