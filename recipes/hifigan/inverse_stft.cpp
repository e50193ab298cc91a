#include "hifigan/inverse_stft.h"

#include <bit>

#include "core/launch.h"
#include "hifigan/inverse_stft_kernels.h"
#include "ops/elementwise.h"

namespace sonant::hifigan {
namespace {

Tensor from_polar(const Tensor& x) {
  const Index bins = x.columns() / 2;
  Tensor spectra = Tensor::empty({x.size(0), x.size(1), bins, 2}, x.device());
  launch(x.device(), x.rows(), 8 * bins, FromPolar{x.data(), bins, spectra.data()});
  if (tracked(x)) {
    record(spectra, [spectra, bins, rows = x.rows(), dx = Gradient(x)](const Tensor& dspectra) {
      launch(spectra.device(), rows, 2 * bins, FromPolarBackward{spectra.data(), dspectra.data(), bins, dx.sink()});
    });
  }
  return spectra;
}

}  // namespace

Index InverseStft::channels() const { return static_cast<Index>(std::bit_ceil<std::uint64_t>(overlap * hop_)) + 2; }

Tensor InverseStft::operator()(const Tensor& x) const {
  const Tensor window = Tensor::empty({overlap * hop_}, x.device());
  launch(x.device(), window.count(), FillWindow{window.count(), window.data()});
  const Tensor sums = overlap_add(from_polar(x), {window, channels() - 2, hop_});
  return take_channels(sums, (window.count() - hop_) / 2, x.size(1) * hop_);
}

}  // namespace sonant::hifigan
