#include "ops/team.h"

#include <vector>

#include "ops/cpu_tiles.h"

namespace sonant {

void multiply_on_thread(const float* a, Index a_stride, Index rows, const Panels<float>& b, float* c, Index c_stride,
                        const UpcomingPair& upcoming) {
  multiply_tiles(
      {a, a_stride, 1, b.data, panel_width, b.depth * panel_width, rows, b.columns, b.depth, {c}, c_stride, upcoming});
}

// For the rehearsal device, which reads all that tensor cores would.
void multiply_on_thread(const Bf16* a, Index a_stride, Index rows, const Panels<Bf16>& b, float* c, Index c_stride,
                        const UpcomingPair& upcoming) {
  if (rows == 0) return;
  const Index depth = Panels<Bf16>::padded_depth(b.depth);
  const std::vector<float> left(a, a + (rows - 1) * a_stride + depth), right(b.data, b.data + b.count());
  multiply_on_thread(left.data(), a_stride, rows, {right.data(), depth, b.columns}, c, c_stride, upcoming);
}

}  // namespace sonant
