#include "hifigan/recipe.h"

#include <fmt/core.h>

#include <limits>

#include "data/aligned_sources.h"
#include "hifigan/objective.h"
#include "hifigan/published_weights.h"
#include "hifigan/scoring.h"
#include "train/item_selection.h"
#include "train/split_choice.h"

namespace sonant::hifigan {

CorpusSummary HifiGan::train_on(std::span<const Clip> clips, CorpusSummary summary) {
  segments_.emplace(clips, settings_, extractor_.emplace(settings_.mel));
  summary.lengths.assign(segments_->count(), settings_.segment_frames);
  summary.item_keys = segments_->compute_item_keys();
  return summary;
}

CorpusSummary HifiGan::read_corpus(CacheUse use, Findings& findings) {
  corpus_.emplace(settings_, data, data.split_seed, WantedSplits::all, use, findings);
  return train_on(corpus_->splits().train, corpus_->summary());
}

void HifiGan::read_split(std::optional<Split> split, Findings& findings) {
  corpus_.emplace(settings_, data, data.split_seed, wanted_splits(split), CacheUse::fill, findings);
  scored_split_ = loaded_split(corpus_->splits(), split, findings);
  scored_clips_ = items_of(corpus_->splits(), scored_split_);
}

void HifiGan::filter_scored_items(const ScoredItemFilter& should_keep) {
  AlignedSources sources;
  filter_items(scored_clips_, should_keep, [&](const Clip& clip) { return sources.find_hash(clip.utterance.audio); });
}

CorpusSummary HifiGan::invent_corpus(const Workload& workload) {
  const Index samples = workload.frames * settings_.mel.hop;
  Random random(train.seed);
  invented_waveform_.resize(train.batch_size * samples);
  for (float& sample : invented_waveform_) sample = static_cast<float>(random.uniform(-0.3, 0.3));
  for (Index place = 0; place < train.batch_size; ++place)
    invented_clips_.push_back(
        {{}, samples, workload.frames, std::span(invented_waveform_).subspan(place * samples, samples)});
  return train_on(invented_clips_, {});
}

void HifiGan::build(bool with_discriminators) {
  generator_.emplace(Scope(parameters) / "generator", settings_.generator, settings_.mel.n_mels);
  if (!with_discriminators || !settings_.discriminator.has_any()) return;
  const Scope scope = Scope(parameters) / "discriminator";
  discriminators_.emplace(scope, settings_.discriminator);
  parameters.make_optional(scope.name());
}

std::set<std::string> HifiGan::import_weights(const StoredTensors& tensors) {
  ForeignWeights weights = published_weights(tensors);
  build(has_discriminators(weights));
  parameters.allocate(cpu);
  load_published(weights, parameters);
  generator_->set_statistics(take_statistics(weights, settings_.mel.n_mels));
  return weights.unused();
}

std::vector<Phase> HifiGan::phases() const {
  return training_phases(*generator_, discriminators_ ? &*discriminators_ : nullptr, *losses_, settings_.loss);
}

Batch HifiGan::make_batch(const BatchRequest& request) const {
  Batch batch = segments_->draw(request);
  for (const Phase& phase : phases())
    batch.counts.insert(batch.counts.end(), phase.terms.size(), static_cast<double>(request.items.size()));
  return batch;
}

// The spectral stage reaches a lower mel_error than adversarial training does, although it sounds worse.
Measure HifiGan::measure() const {
  if (!settings_.discriminator.has_any()) return {"mel_error", false, std::numeric_limits<Index>::max()};
  const Index spectral_steps = settings_.loss.spectral_steps;
  return {"mel_error", false, spectral_steps > 0 ? spectral_steps + 1 : 0};
}

Validation HifiGan::validate() const { return hifigan::validate(vocoder(), corpus_->splits().valid); }

void HifiGan::try_validation() const { hifigan::try_validation(vocoder(), corpus_->splits().valid); }

Evaluation HifiGan::evaluate() const { return hifigan::evaluate(vocoder(), scored_clips_, name_of(scored_split_)); }

RecipeFamily family() {
  const auto workload = [](std::string name, Index batch, const std::string& more = "") {
    return Workload{
        std::move(name),
        fmt::format("{{recipe: hifigan, audio.preset: hifigan, train: {{batch_size: {}, optimizer: adamw, beta1: 0.8, "
                    "beta2: 0.99, weight_decay: 0.01, clip_norm: 0, learning_rate: 2e-4}}, {}}}",
                    batch, more),
        64};
  };
  return {
      "hifigan",
      [] { return std::make_unique<HifiGan>(); },
      {workload("hifigan-b2", 2), workload("hifigan-b16", 16)},
      {workload(
          "hifigan", 2,
          "audio: {fft_size: 128, window: 128, hop: 30, n_mels: 16}, data.segment_frames: 9, loss.spectral_steps: 2, "
          "model: {channels: 64, strides: [2, 3], stft_hop: 5}, discriminator: {periods: [2, 7], scales: 2, channels: "
          "128}")}};
}

}  // namespace sonant::hifigan
