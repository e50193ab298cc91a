#include "ops/product.h"

#include <omp.h>

#include <array>

#include "ops/convolution.h"
#include "ops/fixed_weights.h"
#include "ops/linear.h"
#include "support/op_check.h"

namespace sonant::test {
namespace {

SUITE_ON_EACH_DEVICE(Product);

TEST_P(Product, PackedEqualsPlainAtEverySizeOfTile) {
  for (const Index rows : {1, 2, 7, 15, 150}) {
    for (const Index columns : {1, 31, 32, 77}) {
      for (const bool is_transposed : {false, true}) {
        const auto side = [&](Index height, Index width, int seed) {
          const Matrix stored =
              operand(random_tensor(is_transposed ? Shape{width, height} : Shape{height, width}, seed).to(GetParam()));
          return is_transposed ? stored.transposed() : stored;
        };
        const Matrix a = side(rows, 37, 1), b = side(37, columns, 2);
        const Tensor expected = random_tensor({rows, columns + 3}, 3).to(GetParam()), found = expected.clone();
        multiply(a, b, {expected.data(), is_transposed}, columns + 3);
        multiply(a, packed(b), {found.data(), is_transposed}, columns + 3);
        EXPECT_LT(relative_error(found.values(), expected.values()), 1e-6) << rows << " x " << columns;
      }
    }
  }
}

// The sizes cross each cache block of the CPU's matmul, and end inside a register tile.
TEST(CpuMatmul, MatchesADoublePrecisionSumWithAnyLayoutAndThreadCount) {
  const int default_thread_count = omp_get_max_threads();
  for (const auto [rows, columns, depth] : {std::array<Index, 3>{1, 1, 1}, {250, 37, 300}, {11, 545, 257}}) {
    for (const int layout : {0, 1, 2, 3}) {
      const bool transposes_a = layout % 2 == 1, transposes_b = layout / 2 == 1, accumulates = transposes_a;
      const Tensor a = random_tensor(transposes_a ? Shape{depth, rows} : Shape{rows, depth}, 1);
      const Tensor b = random_tensor(transposes_b ? Shape{columns, depth} : Shape{depth, columns}, 2);
      const Tensor initial = random_tensor({rows, columns + 3}, 3);
      std::vector<float> expected = initial.values();
      const float *left = a.data(), *right = b.data();
      for (Index row = 0; row < rows; ++row) {
        for (Index column = 0; column < columns; ++column) {
          float& element = expected[row * (columns + 3) + column];
          double sum = accumulates ? element : 0;
          for (Index i = 0; i < depth; ++i) {
            sum += double{left[transposes_a ? i * rows + row : row * depth + i]} *
                   right[transposes_b ? column * depth + i : i * columns + column];
          }
          element = static_cast<float>(sum);
        }
      }
      const auto run_matmul = [&](int threads) {
        omp_set_num_threads(threads);
        const Tensor c = initial.clone();
        multiply(transposes_a ? operand(a).transposed() : operand(a),
                 transposes_b ? operand(b).transposed() : operand(b), {c.data(), accumulates}, columns + 3);
        return c.values();
      };
      const std::vector<float> actual = run_matmul(1);
      EXPECT_LT(relative_error(actual, expected), 1e-6) << rows << " x " << columns << ", layout " << layout;
      EXPECT_EQ(run_matmul(6), actual);
    }
  }
  omp_set_num_threads(default_thread_count);
}

TEST_P(Product, FixedWeightsChangeNoResult) {
  const Tensor x = random_tensor({2, 9, 16}, 1).to(GetParam()), weight = random_tensor({40, 3, 16}, 2).to(GetParam());
  const auto run = [&] {
    return linear(convolve(whole_sequence(x), weight, {}, {}).values, weight.reshaped({48, 40})).values();
  };
  const std::vector<float> expected = run();
  const FixedWeights fixed;
  for (int repeat = 0; repeat < 2; ++repeat) EXPECT_LT(relative_error(run(), expected), 1e-6);
}

}  // namespace
}  // namespace sonant::test
