#include "audio/mel_extractor.h"

#include <algorithm>

namespace sonant {

std::vector<float> MelExtractor::mel_of(std::span<const float> samples) const {
  if (samples.empty()) return {};
  const Tensor signal = Tensor::empty({1, std::ssize(samples)}, cpu);
  signal.upload(samples);
  return mel_spectrogram(whole_sequence(signal), transform_).values.values();
}

std::vector<float> MelExtractor::frames_of(std::span<const float> samples, Index first, Index count) const {
  if (count <= 0) return {};
  const Index hop = transform_.framing.hop, begin = std::max<Index>(first * hop - reach(), 0);
  const Index end = std::min((first + count) * hop + reach(), std::ssize(samples));
  const Tensor excerpt = Tensor::empty({1, end - begin}, cpu);
  excerpt.upload(samples.subspan(begin, end - begin));
  return mel_frames(whole_sequence(excerpt), transform_, first - begin / hop, count).values();
}

std::vector<float> MelStream::push(std::span<const float> piece, bool last) {
  const Index hop = extractor_.transform_.framing.hop, margin = extractor_.reach() / hop;
  pending_.insert(pending_.end(), piece.begin(), piece.end());
  const Index size = std::ssize(pending_);
  const Index end = std::max(last ? extractor_.transform_.frames_for(size) : size / hop - margin, next_frame_);
  std::vector<float> frames = extractor_.frames_of(pending_, next_frame_, end - next_frame_);
  next_frame_ = std::min(end, margin);
  pending_.erase(pending_.begin(), pending_.begin() + (end - next_frame_) * hop);
  return frames;
}

}  // namespace sonant
