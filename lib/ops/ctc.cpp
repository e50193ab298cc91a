#include "ops/ctc.h"

#include "ops/ctc_kernels.h"
#include "ops/reduce.h"

namespace sonant {

Index ctc_frames_needed(std::span<const Id> labels) {
  Index frames = std::ssize(labels);
  for (std::size_t place = 1; place < labels.size(); ++place) frames += labels[place] == labels[place - 1] ? 1 : 0;
  return frames;
}

Tensor ctc_loss(const Sequence& logits, const Sequence& labels, Id blank) {
  expect_shapes(logits.values.rank() == 3 && labels.values.rank() == 2 && labels.batch() == logits.batch() &&
                    blank >= 0 && blank < logits.values.columns(),
                "ctc_loss",
                "it takes logits [batch, frames, symbols] that include the blank, and labels [batch, labels]",
                {logits.values, labels.values});
  const Device device = logits.device();
  const Index batch = logits.batch(), frames = logits.frames(), symbols = logits.values.columns();
  const Index states = 2 * labels.frames() + 1;
  const Tensor norms = Tensor::empty({batch, frames}, device), losses = Tensor::empty({batch}, device);
  const Tensor paths = Tensor::empty({2, batch, frames, states}, device, ElementType::index);  // holds doubles
  const CtcLattice lattice{logits.values.data(),
                           logits.lengths.data<Index>(),
                           labels.lengths.data<Index>(),
                           labels.values.data<Id>(),
                           batch,
                           frames,
                           labels.frames(),
                           symbols,
                           blank,
                           norms.data(),
                           static_cast<double*>(paths.address())};
  launch(device, batch * frames, symbols, CtcNorms{lattice});
  launch(device, 2 * batch, frames * states, CtcPaths{lattice});
  launch(device, batch, CtcLosses{lattice, losses.data()});
  Tensor total = sum_all(losses);
  if (tracked(logits.values)) {
    const std::vector<Tensor> held{logits.values, logits.lengths, labels.values, labels.lengths, norms, paths};
    record(total, [lattice, held, states, dlogits = Gradient(logits.values)](const Tensor& dtotal) {
      launch(dtotal.device(), lattice.batch * lattice.frames, lattice.symbols + 16 * states,
             CtcBackward{lattice, dtotal.data(), dlogits.sink()});
    });
  }
  return total;
}

}  // namespace sonant
