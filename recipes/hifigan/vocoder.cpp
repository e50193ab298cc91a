#include "hifigan/vocoder.h"

#include <algorithm>

namespace sonant::hifigan {
namespace {

// The CPU's chunks stay in its cache; a card wants a whole sentence.
constexpr Index cpu_chunk_samples = 1 << 15, card_chunk_samples = 1 << 19;

}  // namespace

std::vector<float> Vocoder::waveform_of(std::span<const float> mel) const {
  return VocoderStream(*this).push(mel, true);
}

std::vector<float> VocoderStream::push(std::span<const float> mel, bool last) {
  const Index bands = vocoder_.definition.n_mels, reach = vocoder_.generator.reach();
  const Index chunk =
      divide_up(vocoder_.device.is_cuda() ? card_chunk_samples : cpu_chunk_samples, vocoder_.definition.hop);
  pending_.insert(pending_.end(), mel.begin(), mel.end());
  const Index frames = std::ssize(pending_) / bands;

  std::vector<float> samples;
  while (last ? frames_done_ < frames : frames_done_ + chunk + reach <= frames) {
    const Index count = std::min(chunk, frames - frames_done_);
    const Margins margins{std::min(reach, frames_done_), std::min(reach, frames - frames_done_ - count)};
    const Tensor input = Tensor::empty({1, margins.before + count + margins.after, bands}, vocoder_.device);
    input.upload(std::span<const float>(pending_).subspan((frames_done_ - margins.before) * bands, input.count()));
    const std::vector<float> more = vocoder_.generator(input, margins).values();
    samples.insert(samples.end(), more.begin(), more.end());
    frames_done_ += count;
  }
  const Index spent = std::max<Index>(frames_done_ - reach, 0);
  pending_.erase(pending_.begin(), pending_.begin() + spent * bands);
  frames_done_ -= spent;
  return samples;
}

}  // namespace sonant::hifigan
