#pragma once

#include <functional>
#include <span>
#include <vector>

#include "audio/resampler.h"
#include "deepxi/estimator.h"

namespace sonant::deepxi {

// Enhances one channel at any sample rate, in pieces of any size. By the last piece it has given back exactly as many
// samples as it took, with no delay.
//
// The model hears its own band only. The output is the input times the gain of that band's top, plus, resampled, the
// difference that the model makes within its band. So higher bands follow the top band, and unit gain changes nothing.
class Enhancer {
 public:
  // Takes consecutive spectra, or an absent tensor, and gives the frames whose gains it now knows: by the last call,
  // all.
  using GainFunction = std::function<Frames(const Tensor& noisy, bool last)>;
  // Is shown each frame once, in order, with its a priori SNR in dB and its gain.
  using Observer = std::function<void(const Frames& snr, const Tensor& gains)>;

  Enhancer(const InvertibleStft& transform, Index model_rate, GainFunction gain, Index sample_rate);
  Enhancer(const Model& model, Index sample_rate, const Gain& gain, const Observer& observer = {});

  std::vector<float> process(std::span<const float> piece, bool last);

 private:
  std::vector<float> enhance_band(std::span<const float> band, bool last);
  void note_top_gains(const Tensor& gains);
  double frame_at(double model_sample) const;
  void forget_top_gains();
  float top_gain_at(double model_sample) const;

  const InvertibleStft& transform_;
  GainFunction gain_;
  double model_samples_per_sample_;
  Resampler to_model_, from_model_;
  AnalysisStream analysis_;
  SynthesisStream synthesis_;
  std::vector<float> top_gains_;     // of each frame but the first `forgotten_frames_`
  std::vector<float> band_, input_;  // what has gone in and not come out, at the model's rate and the input's
  std::vector<float> difference_;    // at the input's rate
  Index band_done_ = 0, input_done_ = 0, forgotten_frames_ = 0;
};

Gain gain_for(const Model& model, const GainChoice& choice = {});

// A whole signal, in pieces that keep the network's memory bounded.
std::vector<float> enhance(const Model& model, std::span<const float> noisy, Index sample_rate, const Gain& gain);

// How many samples such a piece has.
Index piece_size(const Model& model, Index sample_rate);

}  // namespace sonant::deepxi
