#include <fmt/core.h>

#include "audio/mel_extractor.h"
#include "audio/trim.h"
#include "data/utterance_audio.h"
#include "tacotron2/corpus_source.h"

namespace sonant::tacotron2 {
namespace {

class Recordings : public MelSource {
 public:
  Recordings(const Corpus::Context& context, CacheUse use)
      : mel_(context.mel),
        trim_db_(context.settings.trim_db),
        limits_(limits_of(context)),
        extractor_(mel_),
        reader_(mel_.sample_rate, context.data.legacy_audio),
        cache_(context.data.cache_folder(),
               {fmt::format("mel, {}, trim_db {}", mel_.text(), trim_db_), mel_.sample_rate,
                [this](std::span<const float> samples) { return extractor_.mel_of(trimmed(samples)); }},
               use, context.data.legacy_audio) {}

  std::vector<std::optional<Item>> load(std::vector<Utterance> utterances, Findings& findings) override {
    std::vector<Recording> recordings = load_audio(utterances, cache_);
    std::vector<std::optional<Item>> items(utterances.size());
    for (std::size_t place = 0; place < items.size(); ++place) {
      Recording& recording = recordings[place];
      const Index frames = recording.feature_count / mel_.n_mels, whole = recording.samples;
      if (frames < mel_.frames_for(whole)) recording.samples = frames * mel_.hop;
      if (!check_recording(recording, utterances[place].finding(), limits_, findings)) continue;
      items[place] = Item{.utterance = std::move(utterances[place]),
                          .frames = frames,
                          .mel = recording.features,
                          .samples = recording.samples,
                          .trimmed_samples = whole - recording.samples,
                          .content = recording.content};
    }
    return items;
  }

  std::vector<float> waveform_of(const Item& item) const override {
    const std::vector<float> whole = reader_.read(item.utterance);
    const std::span<const float> kept = trimmed(whole);
    return {kept.begin(), kept.end()};
  }

 private:
  std::span<const float> trimmed(std::span<const float> samples) const {
    return trim_db_ > 0 ? trim_silence(samples, trim_db_, /*ignores_dc_offset=*/!cache_.is_legacy()).of(samples)
                        : samples;
  }

  MelDefinition mel_;
  double trim_db_;
  AudioLimits limits_;
  MelExtractor extractor_;
  WaveformReader reader_;
  AudioCache cache_;
};

}  // namespace

std::unique_ptr<MelSource> open_recordings(const Corpus::Context& context, CacheUse use) {
  return std::make_unique<Recordings>(context, use);
}

}  // namespace sonant::tacotron2
