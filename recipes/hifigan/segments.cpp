#include "hifigan/segments.h"

#include <algorithm>

namespace sonant::hifigan {
namespace {

constexpr Index longest_item_seconds = 10, most_measured_items = 200;
// A band above the corpus's bandwidth is nearly constant, but need not be in the mels that are vocoded.
constexpr float lowest_deviation = 0.5F;

}  // namespace

std::vector<float> input_mel(const Clip& clip, const MelExtractor& extractor, Index first, Index count) {
  if (clip.stored_mel.empty()) return extractor.frames_of(clip.waveform, first, count);
  const Index bands = std::ssize(clip.stored_mel) / clip.frames;
  const std::span<const float> frames = clip.stored_mel.subspan(first * bands, count * bands);
  return {frames.begin(), frames.end()};
}

Segments::Segments(std::span<const Clip> clips, const Settings& settings, const MelExtractor& extractor)
    : settings_(settings), extractor_(extractor) {
  const Index most_starts = divide_up(longest_item_seconds * settings.mel.sample_rate, settings.mel.hop);
  for (const Clip& clip : clips) {
    const Index starts = std::max<Index>(clip.frames - settings.segment_frames, 0) + 1,
                parts = divide_up(starts, most_starts);
    for (Index part = 0; part < parts; ++part) {
      const Index first = part * starts / parts;
      items_.push_back({&clip, first, (part + 1) * starts / parts - first});
    }
  }
}

std::vector<Hash> Segments::compute_item_keys() const {
  std::vector<Hash> keys;
  for (const Item& item : items_) keys.push_back(hash_bytes(item.clip->utterance.id, item.first_start));
  return keys;
}

ColumnStatistics Segments::measure_bands() const {
  const Index parts = std::min(count(), most_measured_items);
  ColumnStatistics bands = measure_columns(parts, settings_.mel.n_mels, [&](Index part, ColumnTotals& totals) {
    const Item& item = items_[part * count() / parts];
    const Index frames = std::min(item.starts + settings_.segment_frames, item.clip->frames - item.first_start);
    totals.add_rows(input_mel(*item.clip, extractor_, item.first_start, frames));
  });
  bands.raise_deviation_to(lowest_deviation);
  return bands;
}

Batch Segments::draw(const BatchRequest& request) const {
  const MelDefinition& definition = settings_.mel;
  const Index size = std::ssize(request.items), frames = settings_.segment_frames,
              samples = settings_.segment_samples();
  const Tensor mels = Tensor::empty({size, frames, definition.n_mels}, cpu),
               waveforms = Tensor::zeros({size, samples}, cpu);
  std::fill_n(mels.data(), mels.count(), definition.silence());
  Batch batch{.tensors = {mels, waveforms}, .padded_frames = size * frames};
  for (Index row = 0; row < size; ++row) {
    const Item& item = items_[request.items[row]];
    const Clip& clip = *item.clip;
    const Index first = item.first_start + request.random.fork(request.first_place + row).below(item.starts);
    const Index count = std::min(frames, clip.frames - first), start = first * definition.hop;
    std::ranges::copy(input_mel(clip, extractor_, first, count), mels.data() + row * frames * definition.n_mels);
    std::ranges::copy(clip.waveform.subspan(start, std::min(samples, clip.samples - start)),
                      waveforms.data() + row * samples);
    batch.real_frames += count;
    batch.ids.push_back(clip.utterance.id);
  }
  return batch;
}

}  // namespace sonant::hifigan
