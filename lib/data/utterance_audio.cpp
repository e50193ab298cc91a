#include "data/utterance_audio.h"

#include <ranges>

#include "audio/resampler.h"

namespace sonant {
namespace {

AudioStretch stretch_of(const Utterance& utterance) {
  return {utterance.audio, utterance.start, utterance.end, utterance.channel, utterance.archive_offset};
}

}  // namespace

std::vector<Recording> load_audio(std::span<const Utterance> utterances, AudioCache& cache) {
  std::vector<AudioStretch> stretches;
  stretches.reserve(utterances.size());
  for (const Utterance& utterance : utterances) stretches.push_back(stretch_of(utterance));
  std::vector<Recording> recordings = cache.load_stretches(stretches);
  // A diagnostic names the row of a list, which need not show the file's directory or extension.
  for (auto [utterance, recording] : std::views::zip(utterances, recordings)) {
    if (recording.problem.empty() || utterance.line == 0) continue;
    const std::string path = utterance.source_name(fs::current_path());
    recording.detail = recording.detail.empty() ? path : path + ": " + recording.detail;
  }
  return recordings;
}

std::vector<float> WaveformReader::read(const Utterance& utterance) const {
  const AudioStretch stretch = stretch_of(utterance);
  MonoAudio audio =
      stretch.is_whole() ? stretch.read_recording(is_legacy_) : stretch.cut_from(*segmented_recording(stretch));
  if (audio.sample_rate == sample_rate_) return std::move(audio.samples);
  return resample(audio.samples, audio.sample_rate, sample_rate_);
}

std::shared_ptr<const MonoAudio> WaveformReader::segmented_recording(const AudioStretch& stretch) const {
  const std::lock_guard lock(mutex_);
  if (stretch.path != last_stretch_.path || stretch.channel != last_stretch_.channel ||
      stretch.archive_offset != last_stretch_.archive_offset) {
    last_recording_ = std::make_shared<const MonoAudio>(stretch.read_recording(is_legacy_));
    last_stretch_ = stretch;
  }
  return last_recording_;
}

}  // namespace sonant
