#include "tacotron2/guided_attention.h"

#include "ops/reduce.h"
#include "tacotron2/guided_attention_kernels.h"

namespace sonant::tacotron2 {

Tensor guided_attention_loss(const Sequence& alignment, const Tensor& token_counts, float width) {
  const Device device = alignment.device();
  const Index rows = alignment.values.rows(), tokens = alignment.values.columns();
  const DiagonalPenalty penalties{alignment.positions(), token_counts.data<Index>(), tokens, width};
  const Tensor losses = Tensor::empty({rows}, device);
  launch(device, rows, 4 * tokens, GuidedLoss{penalties, alignment.values.data(), losses.data()});
  Tensor total = sum_all(losses);
  if (tracked(alignment.values)) {
    record(total, [=, held = std::pair(alignment.lengths, token_counts),
                   dalignment = Gradient(alignment.values)](const Tensor& dtotal) {
      launch(device, rows, 4 * tokens, GuidedLossBackward{penalties, dtotal.data(), dalignment.zeroed().data()});
    });
  }
  return total;
}

}  // namespace sonant::tacotron2
