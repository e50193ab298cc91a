#include "deepxi/mixer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "data/sampler.h"

namespace sonant::deepxi {

MixtureTensors::MixtureTensors(const std::vector<Tensor>& tensors)
    : speech{tensors[0], tensors[2]}, noise{tensors[1], tensors[2]}, frame_counts(tensors[3]), snr(tensors[4]) {
  // Two optional groups follow: the six AugmentationTensors, then the band gains.
  const std::span rest = std::span(tensors).subspan(5);
  if (rest.size() >= 6) augmentation = {rest[0], rest[1], rest[2], rest[3], rest[4], rest[5]};
  if (rest.size() % 6 == 1) band_gains = rest.back();
}

Batch collate(const std::vector<Ingredients>& rows, Index samples, const Settings& settings) {
  const Index size = std::ssize(rows);
  const Tensor speech = Tensor::empty({size, samples}, cpu), noise = empty_like(speech);
  std::vector<Index> lengths, frame_counts;
  std::vector<float> snrs;
  Batch batch{.padded_frames = size * settings.frames_for(samples)};
  for (Index row = 0; row < size; ++row) {
    const Ingredients& item = rows[row];
    const Index length = std::ssize(item.speech);
    std::ranges::copy(item.speech, speech.data() + row * samples);
    item.noise.copy_to(std::span(noise.data() + row * samples, length));
    for (const Tensor& signals : {speech, noise})
      std::fill_n(signals.data() + row * samples + length, samples - length, 0.0F);
    lengths.push_back(length);
    batch.real_frames += frame_counts.emplace_back(settings.frames_for(length));
    snrs.push_back(static_cast<float>(item.snr));
    batch.ids.push_back(item.id);
  }
  batch.tensors = {speech, noise, make_lengths(lengths, samples, cpu),
                   make_lengths(frame_counts, settings.frames_for(samples), cpu), Tensor::from(snrs, cpu)};
  batch.counts = {static_cast<double>(settings.target == Target::xi ? batch.real_frames * settings.bins() : size)};
  return batch;
}

Mixer::Mixer(std::vector<Clip> speech, std::vector<Clip> noise, const Settings& settings,
             const std::vector<Clip>& responses)
    : speech_(std::move(speech)), noise_(std::move(noise)), augmenter_(responses, settings), settings_(settings) {
  for (Index clip = 0; clip < std::ssize(speech_); ++clip) {
    const Index crop = crop_of(speech_[clip]);
    clip_of_item_.insert(clip_of_item_.end(), (speech_[clip].recording.samples + crop / 2) / crop, clip);
    longest_crop_ = std::max(longest_crop_, crop);
  }
}

Index Mixer::crop_of(const Clip& speech) const { return std::min(speech.recording.samples, settings_.crop_samples()); }

std::vector<Index> Mixer::lengths() const {
  std::vector<Index> result;
  result.reserve(clip_of_item_.size());
  for (const Index clip : clip_of_item_) result.push_back(crop_of(speech_[clip]));
  return result;
}

Ingredients Mixer::draw(const Clip& speech, Random random) const {
  const Index length = crop_of(speech);
  Index speech_start = 0;
  for (int draw = 0; draw < most_draws; ++draw) {
    speech_start = random.below(speech.recording.samples - length + 1);
    if (!Stretch{speech.samples(), speech_start}.is_silent(length, speech.recording.peak)) break;
  }
  const std::span<const float> crop = speech.samples().subspan(speech_start, length);
  if (speech.mixture && !settings_.remix)
    return {crop, noise_of(speech, speech_start), as_recorded, speech.mixture->file};
  return sample_noise(speech, crop, random);
}

Ingredients Mixer::sample_noise(const Clip& speech, std::span<const float> samples, Random random) const {
  const Stretch noise = noise_.draw(std::ssize(samples), random);
  const double snr = random.uniform(settings_.min_snr, settings_.max_snr);
  return {samples, noise, snr, fmt::format("{} with {} at {:.1f} dB", speech.file, noise.file, snr)};
}

Batch Mixer::make_batch(const BatchRequest& request) const {
  std::vector<Ingredients> rows;
  std::vector<Random> randoms;
  std::vector<Index> sizes;
  Index longest = 0;
  for (const Index item : request.items) {
    randoms.push_back(request.random.fork(request.first_place + std::ssize(rows)));
    rows.push_back(draw(speech_[clip_of_item_[item]], randoms.back()));
    longest = std::max(longest, sizes.emplace_back(std::ssize(rows.back().speech)));
  }
  const Index samples = request.uses_buckets ? bucket_length(longest, longest_crop_) : longest;
  Batch batch = collate(rows, samples, settings_);
  for (const Tensor& tensor : augmenter_.draw(sizes, samples, randoms, noise_)) batch.tensors.push_back(tensor);
  if (const Tensor gains = augmenter_.sample_band_gains(randoms)) batch.tensors.push_back(gains);
  return batch;
}

}  // namespace sonant::deepxi
