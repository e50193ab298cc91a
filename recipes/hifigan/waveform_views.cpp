#include "hifigan/waveform_views.h"

#include "core/launch.h"
#include "hifigan/waveform_kernels.h"

namespace sonant::hifigan {

Tensor fold_period(const Tensor& waveforms, Index period) {
  const Index samples = waveforms.columns(), frames = divide_up(samples, period), count = waveforms.count();
  Tensor folded = Tensor::empty({waveforms.rows() * period, frames, 1}, waveforms.device());
  launch(folded.device(), folded.count(), FoldPeriod{waveforms.data(), samples, period, frames, folded.data()});
  if (tracked(waveforms)) {
    record(folded, [=, dx = Gradient(waveforms)](const Tensor& dfolded) {
      launch(dfolded.device(), count, FoldPeriodBackward{dfolded.data(), samples, period, frames, dx.sink()});
    });
  }
  return folded;
}

Tensor halve_rate(const Tensor& waveforms) {
  const Index samples = waveforms.columns(), count = waveforms.count();
  Tensor halved = Tensor::empty({waveforms.rows(), samples / 2 + 1}, waveforms.device());
  launch(halved.device(), halved.count(), HalveRate{waveforms.data(), samples, halved.columns(), halved.data()});
  if (tracked(waveforms)) {
    record(halved, [=, dx = Gradient(waveforms)](const Tensor& dhalved) {
      launch(dhalved.device(), count, HalveRateBackward{dhalved.data(), samples, dhalved.columns(), dx.sink()});
    });
  }
  return halved;
}

}  // namespace sonant::hifigan
