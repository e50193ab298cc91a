#include "audio/mono_mixer.h"

#include <algorithm>
#include <functional>

namespace sonant {
namespace {

using Polarity = std::bitset<most_channels>;

constexpr Index block_seconds = 4, max_block_samples = Index{1} << 20;

// The variance of the sum of the channels, divided by the sum of their variances, is 0 for opposite channels, 1 for
// independent ones and 2 for an identical pair. Between these two ratios the polarity stays as it is.
constexpr double cancelling_ratio = 0.3, reinforcing_ratio = 1.2;

// The covariance of left(frame) and right(frame), which is independent of a DC offset. A sample of the frames is
// enough.
template <class Left, class Right>
double compute_covariance(Index frame_count, const Left& left, const Right& right) {
  constexpr Index frame_step = 13;
  double left_sum = 0, right_sum = 0, product_sum = 0;
  for (Index frame = 0; frame < frame_count; frame += frame_step) {
    const double left_value = left(frame), right_value = right(frame);
    left_sum += left_value;
    right_sum += right_value;
    product_sum += left_value * right_value;
  }
  const auto count = static_cast<double>(divide_up(frame_count, frame_step));
  return (product_sum - left_sum * right_sum / count) / count;
}

std::vector<float> compute_mean(std::span<const float> interleaved, Index channel_count, const Polarity& is_inverted) {
  std::vector<double> signs(channel_count);
  for (Index channel = 0; channel < channel_count; ++channel) signs[channel] = is_inverted[channel] ? -1 : 1;
  std::vector<float> mean(interleaved.size() / channel_count);
  for (Index frame = 0; frame < std::ssize(mean); ++frame) {
    double sum = 0;
    for (Index channel = 0; channel < channel_count; ++channel)
      sum += signs[channel] * interleaved[frame * channel_count + channel];
    mean[frame] = static_cast<float>(sum / static_cast<double>(channel_count));
  }
  return mean;
}

Polarity choose_polarity(std::span<const float> interleaved, std::span<const float> mean, const Polarity& previous) {
  const Index frame_count = std::ssize(mean), channel_count = std::ssize(interleaved) / frame_count;
  const auto select_channel = [&](Index channel) {
    return
        [samples = interleaved.data() + channel, channel_count](Index frame) { return samples[frame * channel_count]; };
  };
  std::vector<double> variances(channel_count);
  for (Index channel = 0; channel < channel_count; ++channel)
    variances[channel] = compute_covariance(frame_count, select_channel(channel), select_channel(channel));
  const auto loudest = std::ranges::max_element(variances);
  if (*loudest < silence_peak * silence_peak) return previous;

  const auto get_sum = [&](Index frame) { return mean[frame] * static_cast<float>(channel_count); };
  const double ratio =
      compute_covariance(frame_count, get_sum, get_sum) / std::ranges::fold_left(variances, 0.0, std::plus());
  if (ratio > reinforcing_ratio) return {};
  if (ratio >= cancelling_ratio) return previous;

  Polarity is_inverted;
  for (Index channel = 0; channel < channel_count; ++channel) {
    is_inverted[channel] =
        compute_covariance(frame_count, select_channel(channel), select_channel(loudest - variances.begin())) < 0;
  }
  return is_inverted[0] ? ~is_inverted : is_inverted;
}

}  // namespace

Index MonoMixer::get_block_frames(const AudioFormat& format) {
  return std::min(block_seconds * format.sample_rate, max_block_samples / format.channels);
}

std::vector<float> MonoMixer::mix(std::span<const float> interleaved, Index channel_count) {
  std::vector<float> mean = compute_mean(interleaved, channel_count, {});
  // The correlation of a few frames, such as the rest of a file after its last full block, is unreliable.
  constexpr Index min_frames = 1024;
  if (corrects_polarity_ && std::ssize(mean) >= min_frames)
    is_inverted_ = choose_polarity(interleaved, mean, is_inverted_);
  if (is_inverted_.any()) return compute_mean(interleaved, channel_count, is_inverted_);
  return mean;
}

}  // namespace sonant
