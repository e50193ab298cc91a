#include "hifigan/normed_convolution.h"

#include <cmath>
#include <numbers>

#include "hifigan/weight_norm.h"
#include "ops/fixed_weights.h"

namespace sonant::hifigan {
namespace {

const Tensor& declare_direction(const Scope& scope, const FilterShape& shape) {
  const Index rows = shape.is_transposed ? shape.in : shape.out;
  const Index columns = shape.is_transposed ? shape.out : shape.in / shape.form.groups;
  return scope.weight("direction", {rows, shape.taps, columns},
                      Initializer::uniform(1 / std::sqrt(static_cast<double>(shape.taps * columns))));
}

const Tensor& declare_scale(const Scope& scope, const FilterShape& shape) {
  const Index rows = shape.is_transposed ? shape.in : shape.out;
  if (shape.norm == Norm::spectral) return scope.buffer("left", {rows}, 1 / std::sqrt(static_cast<float>(rows)));
  return scope.weight("length", {rows},
                      Initializer::constant(std::numbers::inv_sqrt3_v<float>));  // a first direction's
}

}  // namespace

NormedConvolution::NormedConvolution(const Scope& scope, const FilterShape& shape)
    : shape_(shape),
      direction_(declare_direction(scope, shape)),
      scale_(declare_scale(scope, shape)),
      bias_(scope.weight("bias", {shape.out}, {})) {}

Tensor NormedConvolution::weight() const {
  return FixedWeights::derived(direction_, [this] {
    return shape_.norm == Norm::weight ? weight_norm(direction_, scale_, shape_.gain)
                                       : spectral_norm(direction_, scale_);
  });
}

Sequence NormedConvolution::operator()(const Sequence& x) const {
  if (shape_.is_transposed) return convolve_transposed(x, weight(), bias_, shape_.form);
  return convolve(x, weight(), bias_, shape_.form);
}

Sequence NormedConvolution::onto(const Tensor& residual, const Sequence& x) const {
  return convolve_onto(residual, x, weight(), bias_, shape_.form);
}

}  // namespace sonant::hifigan
