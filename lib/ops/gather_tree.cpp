#include "ops/gather_tree.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/launch.h"
#include "ops/gather_tree_kernels.h"

namespace sonant {

Tensor gather_tree(const Tensor& ids, const Tensor& parents, const Tensor& lengths, Id end) {
  expect_shapes(ids.rank() == 3 && parents.shape() == ids.shape() && lengths.shape() == Shape{ids.size(0)},
                "gather_tree", "it takes ids and parents [batch, steps, width], and lengths [batch]",
                {ids, parents, lengths});
  const Index steps = ids.size(1), width = ids.size(2);
  Tensor paths = empty_like(ids);
  const Tensor faults = Tensor::empty({ids.size(0), width}, ids.device(), ElementType::index);
  launch(ids.device(), faults.count(), steps,
         GatherTree{ids.data<Id>(), parents.data<Id>(), lengths.data<Index>(), steps, width, end, paths.data<Id>(),
                    faults.data<Index>(), ids.count()});
  Index fault = ids.count();
  for (const Index cell : faults.values<Index>()) fault = std::min(fault, cell);
  if (fault == ids.count()) return paths;
  throw Error(fmt::format("gather_tree: the parent at batch {}, time {}, beam {} is {}, but the beams are 0 to {}",
                          fault / width / steps, fault / width % steps, fault % width,
                          parents.part(fault, {1}).values<Id>()[0], width - 1));
}

}  // namespace sonant
