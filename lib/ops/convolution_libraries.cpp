#include <optional>

#include "core/launch.h"
#include "ops/convolution_passes.h"
#include "ops/elementwise_kernels.h"
#include "ops/product_kernels.h"

namespace sonant {
namespace {

// Libraries need the filters at their folded length.
class WholeFilters : public ConvolutionPasses {
 public:
  explicit WholeFilters(const ConvolutionPlan& plan) : plan_(plan), device_(plan.weight.device()) {
    Tensor whole = plan.weight;
    if (plan.filter() != length()) {
      whole = Tensor::zeros({plan.weight.rows(), length()}, device_);
      launch(device_, whole.rows(), length(),
             CopyRows<float, float>{plan.weight.data(), plan.filter(), plan.filter(), whole.data(), length()});
    }
    weights_ = operand(whole);
  }

  void weight_gradient(const Matrix& dy, const Matrix& x, Sink dweight) const final {
    if (plan_.filter() == length()) return whole_weight_gradient(dy, x, dweight);
    const Tensor whole = Tensor::empty({weights_.rows, length()}, device_);
    whole_weight_gradient(dy, x, {whole.data()});
    launch(device_, whole.rows(), length(),
           PutColumns{whole.data(), length(), plan_.filter(), dweight, plan_.filter()});
  }

 protected:
  virtual void whole_weight_gradient(const Matrix& dy, const Matrix& x, Sink dweight) const = 0;
  Index length() const { return plan_.taps * plan_.in; }

  ConvolutionPlan plan_;
  Device device_;
  Matrix weights_;
};

// One product per tap, over the whole batch laid end to end. Output rows are then as long as input rows, and the frames
// that straddle two of them are never read.
class TapProducts : public WholeFilters {
 public:
  using WholeFilters::WholeFilters;

  Packing gradient_packing() const override { return plan_.outputs_in(plan_.padded_frames()); }

  PackedResult forward(const Matrix& x) const override {
    const Tensor y = Tensor::empty({x.rows, plan_.out}, device_);
    for (Index tap = 0; tap < plan_.taps; ++tap) {
      multiply_each(plan_.groups(), shifted(x, tap), of_tap(tap).transposed(), {y.data(), tap > 0}, plan_.out,
                    group_rows() * plan_.out);
    }
    return {y, TapProducts::gradient_packing()};
  }

  PackedResult input_gradient(const Matrix& dy) const override {
    const Tensor dx = Tensor::zeros({dy.rows, plan_.in}, device_);
    for (Index tap = 0; tap < plan_.taps; ++tap) {
      multiply_each(plan_.groups(), shifted(dy, 0), of_tap(tap), {dx.data() + tap * plan_.dilation * plan_.in, true},
                    plan_.in, group_rows() * plan_.in);
    }
    return {dx, plan_.input};
  }

 protected:
  void whole_weight_gradient(const Matrix& dy, const Matrix& x, Sink dweight) const override {
    for (Index tap = 0; tap < plan_.taps; ++tap) {
      multiply_each(plan_.groups(), shifted(dy, 0).transposed(), shifted(x, tap), dweight + tap * plan_.in, length(),
                    plan_.out * length());
    }
  }

 private:
  Index group_rows() const { return plan_.batch * plan_.padded_frames(); }
  Matrices shifted(const Matrix& x, Index tap) const {
    return {x.row_block(tap * plan_.dilation, group_rows() - plan_.span()), group_rows() * x.stride};
  }
  Matrices of_tap(Index tap) const {
    return {weights_.row_block(0, plan_.out).column_block(tap * plan_.in, plan_.in), plan_.out * weights_.stride};
  }
};

#ifdef SONANT_WITH_CUDA
// For a shape that cuDNN does not support, it falls back to the matmuls of its base class.
class Cudnn : public TapProducts {
 public:
  using TapProducts::TapProducts;

  // It rounds its results to bf16, which only a wide convolution's speed repays.
  static bool suits(Index channels) { return channels >= 32 && channels % 8 == 0; }

  Packing gradient_packing() const override {
    return supports_gradients() ? plan_.outputs_in(plan_.frames) : TapProducts::gradient_packing();
  }

  PackedResult forward(const Matrix& x) const override {
    if (!gpu::supports_convolution(plan_)) return TapProducts::forward(x);
    return {each_group(gpu::convolve, x, weights_, plan_.batch * plan_.frames, plan_.out),
            plan_.outputs_in(plan_.frames)};
  }

  PackedResult input_gradient(const Matrix& dy) const override {
    if (!supports_gradients()) return TapProducts::input_gradient(dy);
    return {each_group(gpu::convolve_input_gradient, dy, weights_, plan_.batch * plan_.padded_frames(), plan_.in),
            plan_.input};
  }

 private:
  // Queried on first use, because inference needs only the forward pass.
  bool supports_gradients() const {
    if (!supports_gradients_) supports_gradients_ = gpu::supports_convolution_gradients(plan_);
    return *supports_gradients_;
  }

  void whole_weight_gradient(const Matrix& dy, const Matrix& x, Sink dweight) const override {
    if (!supports_gradients()) return TapProducts::whole_weight_gradient(dy, x, dweight);
    const Tensor rounded = each_group(gpu::convolve_weight_gradient, dy, x, plan_.out, length());
    launch(device_, rounded.count(), Put<Bf16>{rounded.data<Bf16>(), dweight});
  }

  Tensor each_group(decltype(gpu::convolve) pass, const Matrix& a, const Matrix& b, Index rows, Index columns) const {
    const Index groups = plan_.groups();
    Tensor result = Tensor::empty({groups * rows, columns}, device_, ElementType::bf16);
    for (Index group = 0; group < groups; ++group) {
      const auto part = [&](const Tensor& whole) {
        return whole.slice(group * whole.rows() / groups, (group + 1) * whole.rows() / groups);
      };
      pass(plan_, part(a.storage), part(b.storage), part(result));
    }
    return result;
  }

  mutable std::optional<bool> supports_gradients_;
};
#endif

}  // namespace

std::shared_ptr<const ConvolutionPasses> library_passes(const ConvolutionPlan& plan) {
#ifdef SONANT_WITH_CUDA
  const Device device = plan.weight.device();
  if (device.is_cuda() && device.precision == Precision::bf16 && Cudnn::suits(plan.in) && Cudnn::suits(plan.out))
    return std::make_shared<Cudnn>(plan);
#endif
  return std::make_shared<TapProducts>(plan);
}

}  // namespace sonant
