#include "ops/embedding.h"

#include <bit>

#include "ops/embedding_kernels.h"
#include "ops/reduce.h"

namespace sonant {
namespace {

void add_table_gradient(const Sequence& ids, Index features, const Tensor& table, const Tensor& dy) {
  const Device device = ids.device();
  const Index symbols = table.rows(), channels = table.columns();
  // A card wants many rows. A small table has few owners with many uses each, so its items are spread over copies.
  constexpr Index copied_values = 1 << 21;
  const auto owners =
      static_cast<Id>(std::bit_ceil<std::uint64_t>(std::min<Index>(symbols, device.is_cpu() ? 8 : 2048)));
  const Index copies = device.is_cpu() ? 1 : std::max<Index>(std::min(copied_values / table.count(), ids.batch()), 1);
  const Tensor sums = copies == 1 ? Gradient(table).zeroed() : Tensor::zeros({copies, table.count()}, device);
  launch(device, copies * owners, ids.values.count() * channels / (copies * owners),
         EmbedBackward{ids.values.data<Id>(), ids.lengths.data<Index>(), dy.data(), ids.batch(), ids.frames(), features,
                       symbols, channels, owners, copies, sums.data()});
  if (copies > 1) sum_columns(sums, Gradient(table).sink());
}

}  // namespace

Sequence embed(const Sequence& ids, const Tensor& table) {
  expect_shapes((ids.values.rank() == 2 || ids.values.rank() == 3) && table.rank() == 2 && table.count() > 0, "embed",
                "it takes ids [batch, frames] or [batch, frames, features], and a table [symbols, channels]",
                {ids.values, table});
  const Index features = ids.values.rank() == 3 ? ids.values.columns() : 1, channels = table.columns();
  Tensor y = Tensor::empty({ids.batch(), ids.frames(), channels}, ids.device());
  launch(ids.device(), y.rows(), features * channels,
         Embed{ids.values.data<Id>(), ids.positions(), table.data(), features, channels, y.data()});
  if (tracked(table)) record(y, [=](const Tensor& dy) { add_table_gradient(ids, features, table, dy); });
  return ids.with(y);
}

}  // namespace sonant
