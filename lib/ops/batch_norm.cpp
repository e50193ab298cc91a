#include "ops/batch_norm.h"

#include "ops/batch_norm_kernels.h"
#include "ops/elementwise.h"
#include "ops/reduce.h"

namespace sonant {

Sequence batch_norm(const Sequence& x, const BatchNormTensors& tensors, bool is_training) {
  expect_shapes(x.values.rank() == 3 && x.values.columns() == tensors.scale.count(), "batch_norm",
                "it takes x [batch, frames, channels] and a scale [channels]", {x.values, tensors.scale});
  const Device device = x.device();
  const Index rows = x.values.rows(), channels = x.values.columns();
  Tensor mean = tensors.running_mean, variance = tensors.running_variance, shares;
  const Tensor inverse_deviation = empty_like(mean);
  if (is_training) {
    mean = empty_like(mean);
    variance = empty_like(variance);
    shares = Tensor::empty({rows}, device);
    const Tensor count = Tensor::empty({1}, device);
    launch(device, 1, x.batch(), CountFrames{x.lengths.data<Index>(), x.batch(), count.data()});
    launch(device, rows, FrameShares{x.positions(), count.data(), shares.data()});
    const MeanShare cells{x.values.data(), shares.data(), channels};
    sum_columns(device, rows, channels, cells, {mean.data()});
    sum_columns(device, rows, channels, VarianceShare{cells, mean.data()}, {variance.data()});
    launch(device, channels,
           TrackStatistics{mean.data(), variance.data(), count.data(), tensors.running_mean.data(),
                           tensors.running_variance.data()});
  }
  launch(device, channels, InverseDeviation{variance.data(), inverse_deviation.data()});
  Tensor y = empty_like(x.values);
  launch(device, rows, channels,
         NormalizeFrames{{x.values.data(), mean.data(), inverse_deviation.data(), channels},
                         tensors.scale.data(),
                         tensors.shift.data(),
                         y.data()});

  if (is_training && tracked(x.values, tensors.scale, tensors.shift)) {
    record(y, [=](const Tensor& dy) {
      const Standardized standardized{x.values.data(), mean.data(), inverse_deviation.data(), channels};
      const Tensor dscale = empty_like(mean), dshift = empty_like(mean);
      sum_columns(device, rows, channels, ScaleSlope{standardized, dy.data()}, {dscale.data()});
      sum_columns(dy, {dshift.data()});
      if (const Gradient dx(x.values); dx) {
        launch(device, rows, channels,
               NormalizeFramesBackward{standardized, dy.data(), tensors.scale.data(), dscale.data(), dshift.data(),
                                       shares.data(), dx.sink()});
      }
      accumulate(Gradient(tensors.scale), dscale);
      accumulate(Gradient(tensors.shift), dshift);
    });
  }
  return x.with(y);
}

}  // namespace sonant
