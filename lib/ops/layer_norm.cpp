#include "ops/layer_norm.h"

#include <limits>

#include "ops/layer_norm_kernels.h"
#include "ops/reduce.h"

namespace sonant {
namespace {

Moments* moments_in(const Tensor& tensor) { return reinterpret_cast<Moments*>(tensor.data()); }

Tensor normalize_rows(const Tensor& x, float floor, float epsilon) {
  const Index rows = x.rows(), channels = x.columns();
  Tensor y = empty_like(x);
  const Tensor moments = Tensor::empty({rows, 2}, x.device());
  launch(x.device(), rows, channels, NormalizeRows{x.data(), channels, floor, epsilon, y.data(), moments_in(moments)});
  if (tracked(x)) {
    record(y, [=](const Tensor& dy) {
      launch(x.device(), rows, channels,
             NormalizeRowsBackward{x.data(), dy.data(), moments_in(moments), channels, floor, Gradient(x).sink()});
    });
  }
  return y;
}

}  // namespace

Tensor layer_norm(const Tensor& x, float epsilon) {
  return normalize_rows(x, -std::numeric_limits<float>::infinity(), epsilon);
}

Tensor rectified_layer_norm(const Tensor& x, float epsilon) { return normalize_rows(x, 0, epsilon); }

Tensor scale_channels(const Tensor& x, const Tensor& scale, const Tensor& shift) {
  expect_shapes(scale.count() == x.columns(), "scale_channels", "it takes x [..., channels] and scale [channels]",
                {x, scale});
  const Index rows = x.rows(), channels = x.columns();
  Tensor y = empty_like(x);
  launch(x.device(), rows, channels, ScaleChannels{x.data(), scale.data(), shift.data(), channels, {y.data()}});
  if (tracked(x, scale, shift)) {
    record(y, [=](const Tensor& dy) {
      sum_columns(x.device(), rows, channels, CellProduct{x.data(), dy.data(), channels}, Gradient(scale).sink());
      sum_columns(dy, Gradient(shift).sink());
      if (const Gradient dx(x); dx)
        launch(x.device(), rows, channels, ScaleChannels{dy.data(), scale.data(), nullptr, channels, dx.sink()});
    });
  }
  return y;
}

}  // namespace sonant
