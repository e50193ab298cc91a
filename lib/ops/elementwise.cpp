#include "ops/elementwise.h"

#include "core/launch.h"
#include "ops/elementwise_kernels.h"
#include "ops/reduce.h"

namespace sonant {
namespace {

template <class Activation>
Tensor activate(const Tensor& x) {
  Tensor y = empty_like(x);
  launch(x.device(), x.count(), Activate<Activation>{x.data(), y.data()});
  if (tracked(x)) {
    record(y, [y, dx = Gradient(x)](const Tensor& dy) {
      launch(y.device(), y.count(), ActivateBackward<Activation>{y.data(), dy.data(), dx.sink()});
    });
  }
  return y;
}

Tensor with_channels(const Tensor& like, Index channels) {
  Shape shape = like.shape();
  shape.at(like.rank() - 1) = channels;
  return Tensor::empty(shape, like.device());
}

void put_columns(const Tensor& x, Index first, Index count, Sink y, Index y_stride) {
  if (y.data != nullptr)
    launch(x.device(), x.rows(), count, PutColumns{x.data() + first, x.columns(), count, y, y_stride});
}

}  // namespace

void accumulate(const Gradient& target, const Tensor& gradient) {
  if (!target || target.adopt(gradient)) return;
  launch(gradient.device(), gradient.count(), Put<float>{gradient.data(), target.sink()});
}

Tensor add(const Tensor& a, const Tensor& b) {
  expect_shapes(a.shape() == b.shape(), "add", "both sides need one shape", {a, b});
  Tensor y = empty_like(a);
  launch(a.device(), a.count(), Add{a.data(), b.data(), y.data()});
  if (tracked(a, b)) {
    record(y, [da = Gradient(a), db = Gradient(b)](const Tensor& dy) {
      accumulate(da, dy);
      accumulate(db, dy);
    });
  }
  return y;
}

Tensor relu(const Tensor& x) { return activate<Relu>(x); }
Tensor sigmoid(const Tensor& x) { return activate<Sigmoid>(x); }

Tensor tanh(const Tensor& x) { return activate<Tanh>(x); }

Tensor add_positions(const Tensor& x, const Tensor& table, Index first) {
  expect_shapes(x.rank() == 3 && x.columns() == table.columns() && first + x.size(1) <= table.rows(), "add_positions",
                "the table needs a row for each frame of x [batch, frames, channels]", {x, table});
  const Index batch = x.size(0), frames = x.size(1), channels = x.columns();
  Tensor y = empty_like(x);
  launch(x.device(), x.rows(), channels,
         AddPositions{x.data(), table.data() + first * channels, frames, channels, y.data()});
  if (tracked(x, table)) {
    record(y, [=, dx = Gradient(x), dtable = Gradient(table)](const Tensor& dy) {
      if (dtable)
        sum_columns(dy.reshaped({batch, frames * channels}), {dtable.zeroed().data() + first * channels, true});
      accumulate(dx, dy);
    });
  }
  return y;
}

Tensor join_channels(const Tensor& a, const Tensor& b) {
  expect_shapes(a.rows() == b.rows(), "join_channels", "only the last axis may differ", {a, b});
  const Index left = a.columns(), right = b.columns();
  Tensor y = with_channels(a, left + right);
  put_columns(a, 0, left, {y.data()}, left + right);
  put_columns(b, 0, right, {y.data() + left}, left + right);
  if (tracked(a, b)) {
    record(y, [left, right, da = Gradient(a), db = Gradient(b)](const Tensor& dy) {
      put_columns(dy, 0, left, da.sink(), left);
      put_columns(dy, left, right, db.sink(), right);
    });
  }
  return y;
}

Tensor take_channels(const Tensor& x, Index first, Index count) {
  expect_shapes(first >= 0 && first + count <= x.columns(), "take_channels", "they must lie within the last axis", {x});
  Tensor y = with_channels(x, count);
  put_columns(x, first, count, {y.data()}, count);
  if (tracked(x)) {
    record(y, [first, count, stride = x.columns(), dx = Gradient(x)](const Tensor& dy) {
      put_columns(dy, 0, count, {dx.zeroed().data() + first, true}, stride);
    });
  }
  return y;
}

}  // namespace sonant
