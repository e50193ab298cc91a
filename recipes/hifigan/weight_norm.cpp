#include "hifigan/weight_norm.h"

#include "hifigan/weight_norm_kernels.h"
#include "ops/layer_norm_kernels.h"
#include "ops/reduce.h"

namespace sonant::hifigan {

Tensor weight_norm(const Tensor& direction, const Tensor& length, float gain) {
  expect_shapes(direction.size(0) == length.count(), "weight_norm", "each row needs a length", {direction, length});
  const Index rows = direction.size(0), columns = direction.count() / rows;
  Tensor weight = empty_like(direction);
  launch(weight.device(), rows, columns,
         NormalizeFilters{direction.data(), length.data(), gain, columns, weight.data()});
  if (tracked(direction, length)) {
    record(weight, [=](const Tensor& dweight) {
      launch(dweight.device(), rows, columns,
             NormalizeFiltersBackward{direction.data(), length.data(), dweight.data(), gain, columns,
                                      Gradient(direction).sink(), Gradient(length).sink()});
    });
  }
  return weight;
}

Tensor spectral_norm(const Tensor& raw, const Tensor& left) {
  expect_shapes(raw.size(0) == left.count(), "spectral_norm", "its vector needs a value for each row", {raw, left});
  const Device device = raw.device();
  const Index rows = raw.size(0), columns = raw.count() / rows;
  const Tensor right = Tensor::empty({columns}, device);
  sum_columns(device, rows, columns, WeighedCell{raw.data(), left.data(), columns, 1, 0}, {right.data()});
  const Tensor new_left = sum_rows(device, rows, columns, WeighedCell{raw.data(), right.data(), columns, 0, 1});
  const Tensor left_square = sum_rows(device, 1, rows, SquaredCell{new_left.data(), 0});
  const Tensor right_square = sum_rows(device, 1, columns, SquaredCell{right.data(), 0});
  const auto iteration = [=] {
    return PowerIteration{new_left.data(), right.data(), left_square.data(), right_square.data()};
  };

  Tensor weight = empty_like(raw);
  launch(device, rows, columns, DivideBySingularValue{iteration(), raw.data(), columns, weight.data(), left.data()});
  if (tracked(raw)) {
    record(weight, [=, draw = Gradient(raw)](const Tensor& dweight) {
      const Tensor along = sum_rows(device, 1, weight.count(), CellProduct{dweight.data(), weight.data(), 0});
      launch(device, rows, columns,
             DivideBySingularValueBackward{iteration(), dweight.data(), along.data(), columns, draw.sink()});
    });
  }
  return weight;
}

}  // namespace sonant::hifigan
