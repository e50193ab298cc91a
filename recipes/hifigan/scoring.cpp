#include "hifigan/scoring.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "audio/griffin_lim.h"
#include "audio/mel_plot.h"
#include "core/host_memory.h"
#include "core/log.h"
#include "core/threads.h"
#include "hifigan/segments.h"
#include "metrics/stoi.h"
#include "train/item_selection.h"

namespace sonant::hifigan {
namespace {

constexpr Index scored_seconds = 30;
constexpr std::size_t shown_clips = 2, validated_clips = 32;

struct Resynthesis {
  double mel_error = 0;
  std::optional<Intelligibility> intelligibility;
  std::vector<float> waveform, mel, recorded_mel;
};

Index count_scored_frames(const Clip& clip, const MelDefinition& definition) {
  return std::min(clip.frames, divide_up(scored_seconds * definition.sample_rate, definition.hop));
}

Resynthesis resynthesize(const Clip& clip, const MelToSound& sound_of, const MelDefinition& definition,
                         const MelExtractor& extractor) {
  const Index frames = count_scored_frames(clip, definition);
  const std::span<const float> recorded = clip.waveform.first(std::min(clip.samples, frames * definition.hop));
  Resynthesis result{.waveform = sound_of(input_mel(clip, extractor, 0, frames))};
  result.waveform.resize(recorded.size());
  result.mel = extractor.mel_of(result.waveform);
  result.recorded_mel = extractor.mel_of(recorded);
  for (std::size_t cell = 0; cell < result.mel.size(); ++cell)
    result.mel_error += std::abs(result.mel[cell] - result.recorded_mel[cell]);
  result.mel_error *= definition.to_natural_log() / static_cast<double>(result.mel.size());
  if (std::isfinite(result.mel_error))
    result.intelligibility = measure_intelligibility(recorded, result.waveform, definition.sample_rate);
  return result;
}

// Only the first few keep their sound and mels.
std::vector<Resynthesis> resynthesize_all(std::span<const Clip> clips, const MelToSound& sound_of,
                                          const Vocoder& vocoder) {
  const MelExtractor extractor(vocoder.definition);
  std::vector<Resynthesis> results(clips.size());
  std::atomic<Index> done = 0;
  parallel_items(vocoder.device, std::ssize(clips), [&](std::size_t place) {
    Resynthesis result = resynthesize(clips[place], sound_of, vocoder.definition, extractor);
    results[place] = place < shown_clips ? std::move(result) : Resynthesis{result.mel_error, result.intelligibility};
    show_status(fmt::format("resynthesised {} of {}", ++done, clips.size()));
  });
  show_status("");
  return results;
}

Metrics means_of(const std::vector<Resynthesis>& results) {
  double mel_error = 0, stoi = 0, estoi = 0, intelligible = 0;
  for (const Resynthesis& result : results) {
    mel_error += result.mel_error;
    if (!result.intelligibility) continue;
    stoi += result.intelligibility->stoi;
    estoi += result.intelligibility->estoi;
    ++intelligible;
  }
  Metrics means{{"mel_error", mel_error / static_cast<double>(results.size())}};
  if (intelligible > 0) means.insert(means.end(), {{"stoi", stoi / intelligible}, {"estoi", estoi / intelligible}});
  return means;
}

}  // namespace

Validation validate(const Vocoder& vocoder, const std::vector<Clip>& clips) {
  std::vector<Clip> chosen = move_spread_to_front(clips, validated_clips);
  chosen.resize(std::min(chosen.size(), validated_clips));
  const std::vector<Resynthesis> results =
      resynthesize_all(chosen, std::bind_front(&Vocoder::waveform_of, vocoder), vocoder);
  Validation validation{means_of(results)};
  const MelDefinition& definition = vocoder.definition;
  for (std::size_t place = 0; place < std::min(shown_clips, results.size()); ++place) {
    const Resynthesis& result = results[place];
    const std::string& id = chosen[place].utterance.id;
    validation.sounds.emplace_back(id, MonoAudio{result.waveform, definition.sample_rate});
    validation.pictures.emplace_back(
        id + "-mel", plot_mels(definition, {{"recorded", result.recorded_mel}, {"resynthesised", result.mel}}));
  }
  return validation;
}

void try_validation(const Vocoder& vocoder, const std::vector<Clip>& clips) {
  const std::vector<Clip> longest = select_longest(clips, vocoder.device.is_cpu() ? thread_count() : 1);
  const DryRun dry_run;
  parallel_items(vocoder.device, std::ssize(longest), [&](Index index) {
    const MelDefinition& definition = vocoder.definition;
    vocoder.waveform_of(std::vector<float>(count_scored_frames(longest[index], definition) * definition.n_mels));
  });
}

Evaluation evaluate(const Vocoder& vocoder, const std::vector<Clip>& clips, const std::string& split) {
  const std::vector<Resynthesis> results =
      resynthesize_all(clips, std::bind_front(&Vocoder::waveform_of, vocoder), vocoder);
  const Metrics means = means_of(results);
  if (!find_metric(means, "mel_error")) throw Error("the model's output is not finite; evaluate an earlier checkpoint");
  const Index left_out =
      std::ranges::count_if(results, [](const Resynthesis& result) { return !result.intelligibility; });
  return {
      .overall = {split, std::ssize(clips), means,
                  means_of(resynthesize_all(clips, through_griffin_lim(vocoder.definition, vocoder.device), vocoder))},
      .left_out = left_out,
      .why_left_out = "too little speech for STOI",
      .baseline_name = "Griffin-Lim",
      .must_beat_baseline = false};  // Griffin-Lim minimises the mel error directly.
}

}  // namespace sonant::hifigan
