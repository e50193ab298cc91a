#include "deepxi/enhancer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sonant::deepxi {
namespace {

void append(std::vector<float>& queue, std::span<const float> samples) {
  queue.insert(queue.end(), samples.begin(), samples.end());
}
void drop_front(std::vector<float>& queue, Index count) { queue.erase(queue.begin(), queue.begin() + count); }

}  // namespace

Enhancer::Enhancer(const InvertibleStft& transform, Index model_rate, GainFunction gain, Index sample_rate)
    : transform_(transform),
      gain_(std::move(gain)),
      model_samples_per_sample_(static_cast<double>(model_rate) / static_cast<double>(sample_rate)),
      to_model_(sample_rate, model_rate),
      from_model_(model_rate, sample_rate),
      analysis_(transform),
      synthesis_(transform) {}

Enhancer::Enhancer(const Model& model, Index sample_rate, const Gain& gain, const Observer& observer)
    : Enhancer(
          model.transform(), model.settings().sample_rate,
          [gain, observer, estimator = Estimator(model)](const Tensor& noisy, bool last) mutable {
            Frames frames = estimator.push(noisy, last);
            if (!frames.noisy) return frames;
            const Tensor gains = gain(frames.values);
            if (observer) observer(frames, gains);
            return Frames{frames.noisy, gains};
          },
          sample_rate) {}

// The top eighth of the bins: the very last ones hold little but the resampler's roll-off.
void Enhancer::note_top_gains(const Tensor& gains) {
  const std::vector<float> values = gains.values();
  const Index bins = gains.columns(), top = std::max<Index>(bins / 8, 1);
  for (auto end = values.begin(); end != values.end();) {
    end += bins;
    top_gains_.push_back(std::accumulate(end - top, end, 0.0F) / static_cast<float>(top));
  }
}

// As a place in `top_gains_`. A frame's gain holds at its centre, or later if the samples that it finishes reach past
// that: they must not depend on whether the next frame has come.
double Enhancer::frame_at(double model_sample) const {
  const Framing& framing = transform_.analysis;
  const double first = std::max(transform_.centre_of(0), static_cast<double>(framing.hop - framing.lead));
  return (model_sample - first) / static_cast<double>(framing.hop) - static_cast<double>(forgotten_frames_);
}

void Enhancer::forget_top_gains() {
  const auto passed = static_cast<Index>(frame_at(static_cast<double>(input_done_) * model_samples_per_sample_));
  const Index count = std::max<Index>(std::min(passed, std::ssize(top_gains_)) - 1, 0);
  drop_front(top_gains_, count);
  forgotten_frames_ += count;
}

float Enhancer::top_gain_at(double model_sample) const {
  if (top_gains_.empty()) return 1;
  const auto last = static_cast<double>(top_gains_.size() - 1);
  const double frame = std::clamp(frame_at(model_sample), 0.0, last);
  const auto before = static_cast<std::size_t>(frame), after = std::min(before + 1, top_gains_.size() - 1);
  return top_gains_[before] +
         static_cast<float>(frame - static_cast<double>(before)) * (top_gains_[after] - top_gains_[before]);
}

std::vector<float> Enhancer::enhance_band(std::span<const float> band, bool last) {
  append(band_, band);
  const auto [noisy, gains] = gain_(analysis_.push(band, last), last);
  if (!noisy) return {};
  if (model_samples_per_sample_ != 1) note_top_gains(gains);
  std::vector<float> enhanced = synthesis_.push(apply_gain(noisy, gains));
  enhanced.resize(std::min(enhanced.size(), band_.size()));
  return enhanced;
}

std::vector<float> Enhancer::process(std::span<const float> piece, bool last) {
  std::vector<float> band = enhance_band(to_model_.process(piece, last), last);
  if (model_samples_per_sample_ == 1) {
    drop_front(band_, std::ssize(band));
    return band;
  }
  for (Index i = 0; i < std::ssize(band); ++i) band[i] -= top_gain_at(static_cast<double>(band_done_++)) * band_[i];
  drop_front(band_, std::ssize(band));
  append(difference_, from_model_.process(band, last));
  append(input_, piece);

  if (last) difference_.resize(input_.size());
  std::vector<float> output(std::min(difference_.size(), input_.size()));
  for (std::size_t i = 0; i < output.size(); ++i) {
    output[i] =
        difference_[i] + top_gain_at(static_cast<double>(input_done_++) * model_samples_per_sample_) * input_[i];
  }
  drop_front(difference_, std::ssize(output));
  drop_front(input_, std::ssize(output));
  forget_top_gains();
  return output;
}

Index piece_size(const Model& model, Index sample_rate) {
  // A card needs long pieces to fill it; the CPU wants them within its cache.
  const Index frames = model.device().is_cuda() ? 8192 : 1024;
  return divide_up(frames * model.settings().hop * sample_rate, model.settings().sample_rate);
}

Gain gain_for(const Model& model, const GainChoice& choice) {
  return {choice.rule.value_or(model.own_gain()), choice.attenuation_limit, model.device()};
}

std::vector<float> enhance(const Model& model, std::span<const float> noisy, Index sample_rate, const Gain& gain) {
  Enhancer enhancer(model, sample_rate, gain);
  std::vector<float> enhanced;
  while (!noisy.empty()) {
    const std::span<const float> piece = noisy.first(std::min(piece_size(model, sample_rate), std::ssize(noisy)));
    noisy = noisy.subspan(piece.size());
    append(enhanced, enhancer.process(piece, noisy.empty()));
  }
  return enhanced;
}

}  // namespace sonant::deepxi
