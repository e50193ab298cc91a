#include "deepxi/input.h"

#include "core/launch.h"
#include "deepxi/input_kernels.h"

namespace sonant::deepxi {

Tensor compute_normalized_input(const Tensor& spectra, Tensor* history) {
  expect_shapes(spectra.rank() == 4 && (history == nullptr || spectra.size(0) == 1), "compute_normalized_input",
                "it takes spectra [batch, frames, bins, 2], with one row for a stream", {spectra});
  const Device device = spectra.device();
  const Index batch = spectra.size(0), frames = spectra.size(1), bins = spectra.size(2);
  const Index history_frames = history == nullptr ? 0 : level_frames - 1;
  const Tensor values = Tensor::empty({batch * (history_frames + frames)}, device);
  if (history != nullptr) {
    if (!*history) *history = Tensor::zeros({history_frames}, device);
    values.slice(0, history_frames).copy_from(*history);
    *history = values.slice(frames, frames + history_frames);
  }
  const FrameAmplitudes amplitudes{values.data(), history_frames, frames};
  Tensor features = Tensor::empty({batch, frames, bins}, device);
  launch(device, batch * frames, 2 * bins, MeasureAmplitudes{spectra.data(), bins, amplitudes});
  launch(device, batch * frames, 2 * bins,
         NormalizeMagnitudes{spectra.data(), bins, level_frames, amplitudes, features.data()});
  return features;
}

Tensor filter_spectra(const Tensor& spectra, const Tensor& gains) {
  const Index frames = spectra.size(1), bins = spectra.size(2);
  expect_shapes(gains.shape() == Shape{spectra.size(0), bins}, "filter_spectra", "it takes gains [batch, bins]",
                {spectra, gains});
  Tensor filtered = empty_like(spectra);
  launch(spectra.device(), spectra.size(0) * frames, 2 * bins,
         FilterSpectra{spectra.data(), gains.data(), frames, bins, filtered.data()});
  return filtered;
}

}  // namespace sonant::deepxi
