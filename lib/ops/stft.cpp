#include "ops/stft.h"

#include "core/launch.h"
#include "ops/cpu_fft.h"
#include "ops/elementwise.h"
#include "ops/stft_kernels.h"

namespace sonant {
namespace {

void real_fft(const Tensor& frames, const Tensor& spectra) {
  if constexpr (gpu::is_built) {
    if (frames.device().is_cuda()) return gpu::real_fft(frames, spectra);
  }
  submit_on_host(frames.device(), [from = frames.data(), count = frames.rows(), size = frames.columns(),
                                   to = spectra.data()] { cpu_real_fft(from, count, size, to); });
}

void inverse_real_fft(const Tensor& spectra, const Tensor& frames) {
  if constexpr (gpu::is_built) {
    if (frames.device().is_cuda()) return gpu::inverse_real_fft(spectra, frames);
  }
  submit_on_host(frames.device(), [from = spectra.data(), count = frames.rows(), size = frames.columns(),
                                   to = frames.data()] { cpu_inverse_real_fft(from, count, size, to); });
}

Tensor scaled_for_adjoint(const Tensor& spectra, const Tensor& lengths, const Framing& framing, float inner,
                          float edge) {
  Tensor scaled = empty_like(spectra);
  launch(spectra.device(), spectra.size(0) * spectra.size(1), framing.fft_size,
         ScaleForAdjoint{spectra.data(), lengths.data<Index>(), spectra.size(1), framing.fft_size, framing.hop,
                         framing.lead, inner, edge, scaled.data()});
  return scaled;
}

Shape shape_of_bins(const Tensor& spectra) { return {spectra.shape().begin(), spectra.shape().end() - 1}; }

}  // namespace

Tensor stft(const Sequence& signals, const Framing& framing, Index frames) {
  const Index window_size = framing.window.count(), rows = signals.batch() * frames;
  expect_shapes(signals.values.rank() == 2 && window_size <= framing.fft_size, "stft",
                "it takes signals [batch, samples] and a window within the transform",
                {signals.values, framing.window});
  const Tensor windowed = Tensor::empty({rows, framing.fft_size}, signals.device());
  launch(signals.device(), rows, framing.fft_size,
         WindowFrames{signals.values.data(), framing.window.data(), signals.lengths.data<Index>(),
                      signals.values.columns(), frames, window_size, framing.fft_size, framing.hop, framing.lead,
                      framing.edges == SignalEdges::reflected, windowed.data()});
  Tensor spectra = Tensor::empty({signals.batch(), frames, framing.bins(), 2}, signals.device());
  real_fft(windowed, spectra);
  if (tracked(signals.values)) {
    record(spectra, [framing, lengths = signals.lengths, samples = signals.values.columns(),
                     dx = Gradient(signals.values)](const Tensor& dspectra) {
      const auto size = static_cast<float>(framing.fft_size);
      const Tensor padded = overlap_add(scaled_for_adjoint(dspectra, lengths, framing, size / 2, size), framing);
      launch(padded.device(), lengths.count() * divide_up(samples, FoldEdges::block), FoldEdges::block,
             FoldEdges{padded.data(), lengths.data<Index>(), samples, padded.columns(), framing.lead,
                       framing.edges == SignalEdges::reflected, dx.sink()});
    });
  }
  return spectra;
}

Tensor overlap_add(const Tensor& spectra, const Framing& framing) {
  expect_shapes(spectra.rank() == 4 && spectra.size(1) > 0 && spectra.size(2) == framing.bins(), "overlap_add",
                "it takes spectra [batch, frames, bins, 2] with a frame or more", {spectra});
  const Index batch = spectra.size(0), frames = spectra.size(1), window_size = framing.window.count();
  const Index samples = (frames - 1) * framing.hop + window_size;
  const Tensor pieces = Tensor::empty({batch * frames, framing.fft_size}, spectra.device());
  inverse_real_fft(spectra, pieces);
  Tensor signals = Tensor::empty({batch, samples}, spectra.device());
  launch(spectra.device(), batch * divide_up(samples, framing.hop), window_size,
         OverlapAdd{pieces.data(), framing.window.data(), frames, window_size, framing.fft_size, framing.hop, samples,
                    signals.data()});
  if (tracked(spectra)) {
    record(signals, [frames, plain = Framing{framing.window, framing.fft_size, framing.hop},
                     dspectra = Gradient(spectra)](const Tensor& dsignals) {
      const Sequence whole = whole_sequence(dsignals);
      const auto size = static_cast<float>(plain.fft_size);
      accumulate(dspectra, scaled_for_adjoint(stft(whole, plain, frames), whole.lengths, plain, 2 / size, 1 / size));
    });
  }
  return signals;
}

Tensor magnitude(const Tensor& spectra, float added_power) {
  Tensor magnitudes = Tensor::empty(shape_of_bins(spectra), spectra.device());
  launch(spectra.device(), magnitudes.count(), Magnitude{spectra.data(), added_power, magnitudes.data()});
  if (tracked(spectra)) {
    record(magnitudes, [spectra, magnitudes](const Tensor& dmagnitudes) {
      launch(spectra.device(), magnitudes.count(),
             MagnitudeBackward{spectra.data(), magnitudes.data(), dmagnitudes.data(), Gradient(spectra).sink()});
    });
  }
  return magnitudes;
}

Tensor apply_gain(const Tensor& spectra, const Tensor& gain) {
  expect_shapes(gain.shape() == shape_of_bins(spectra), "apply_gain", "each bin needs one gain", {spectra, gain});
  Tensor result = empty_like(spectra);
  launch(spectra.device(), gain.count(), ApplyGain{spectra.data(), gain.data(), result.data()});
  return result;
}

}  // namespace sonant
