#pragma once

#include <optional>

#include "audio/spectral_stream.h"
#include "deepxi/gain.h"
#include "deepxi/mixer.h"
#include "deepxi/network.h"

namespace sonant::deepxi {

// What a causal model carries between the chunks of one stream. It starts empty.
struct StreamState {
  Tensor level_history;
  NetworkState network;
};

// The network with its transform, its target and the gain that follows from that target.
class Model {
 public:
  Model(Parameters& parameters, const Settings& settings);

  // Once the parameters have their device.
  void place_on(Device device);

  // Sets the mean and deviation of each bin's a priori SNR from a sample of training mixtures.
  void fit_statistics(const Mixer& mixer, Index seed) const;

  // The summed loss of a batch.
  Tensor loss(const MixtureTensors& batch) const;

  // Spectra [1, frames, bins, 2] to the a priori SNR [1, frames, bins] in dB. A causal network may have a `state`.
  Tensor estimate_snr(const Tensor& noisy, StreamState* state) const;

  // How many frames to either side determine a frame's estimate, or nothing if there is no such bound.
  std::optional<Index> get_context_frames() const;

  // For the mask target, it gives back the mask.
  GainRule own_gain() const {
    return settings_.target == Target::xi ? GainRule::mmse_lsa : GainRule::constrained_wiener;
  }

  const Network& network() const { return *network_; }
  const Settings& settings() const { return settings_; }
  const InvertibleStft& transform() const { return *transform_; }
  Device device() const { return transform_->analysis.window.device(); }

 private:
  Tensor compute_input(const Tensor& noisy, Tensor* level_history) const;

  const Settings& settings_;
  std::unique_ptr<Network> network_;
  const Tensor *snr_mean_ = nullptr, *snr_deviation_ = nullptr;  // for the xi target
  std::optional<InvertibleStft> transform_;
  std::optional<SnrUnmapping> unmapping_;
};

}  // namespace sonant::deepxi
