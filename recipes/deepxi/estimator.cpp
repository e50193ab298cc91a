#include "deepxi/estimator.h"

#include <algorithm>

namespace sonant::deepxi {

Estimator::Estimator(const Model& model)
    : model_(model), margin_(model.get_context_frames().value_or(unbounded_margin)) {}

Frames Estimator::push(const Tensor& noisy, bool last) {
  if (!model_.settings().causal) return push_to_windows(noisy, last);
  return noisy ? Frames{noisy, model_.estimate_snr(noisy, &state_)} : Frames();
}

Frames Estimator::push_to_windows(const Tensor& noisy, bool last) {
  const Index bins = model_.settings().bins(), frame_size = 2 * bins;
  const auto frame_at = [&](Index frame) { return pending_.begin() + frame * frame_size; };
  if (noisy) {
    const std::vector<float> arrived = noisy.values();
    pending_.insert(pending_.end(), arrived.begin(), arrived.end());
  }
  std::vector<float> spectra, decibels;
  for (;;) {
    const Index waiting = std::ssize(pending_) / frame_size - finished_;
    const bool is_full = waiting > kept_frames + margin_;
    if (!is_full && (!last || waiting == 0)) break;
    const Index kept = is_full ? kept_frames : waiting, frames = finished_ + kept + (is_full ? margin_ : 0);
    const Tensor window = Tensor::empty({1, frames, bins, 2}, model_.device());
    window.upload(std::span<const float>(frame_at(0), frame_at(frames)));
    const std::vector<float> found = model_.estimate_snr(window, nullptr).part(finished_ * bins, {kept, bins}).values();
    decibels.insert(decibels.end(), found.begin(), found.end());
    spectra.insert(spectra.end(), frame_at(finished_), frame_at(finished_ + kept));

    const Index dropped = std::max<Index>(finished_ + kept - margin_, 0);
    pending_.erase(frame_at(0), frame_at(dropped));
    finished_ += kept - dropped;
  }
  const Index frames = std::ssize(decibels) / bins;
  if (frames == 0) return {};
  return {Tensor::from(spectra, {1, frames, bins, 2}, model_.device()),
          Tensor::from(decibels, {1, frames, bins}, model_.device())};
}

}  // namespace sonant::deepxi
