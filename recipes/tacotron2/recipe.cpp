#include "tacotron2/recipe.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/host_memory.h"
#include "data/sampler.h"
#include "tacotron2/scoring.h"
#include "tacotron2/torch_weights.h"
#include "train/item_selection.h"

namespace sonant::tacotron2 {

void Tacotron2::restore_tables(const Tables& tables, bool may_grow) {
  const auto speakers = tables.find("speakers");
  vocabulary_.emplace(Vocabulary{TextFrontend::restore(tables),
                                 speakers == tables.end() ? std::vector<std::string>() : speakers->second, !may_grow,
                                 false});
  if (may_grow) vocabulary_->frontend.adapt(settings_.text);
}

Tables Tacotron2::tables() const {
  Tables result = vocabulary_->frontend.tables();
  result["speakers"] = vocabulary_->speakers;
  return result;
}

Vocabulary& Tacotron2::open_vocabulary() {
  if (!vocabulary_) vocabulary_.emplace(Vocabulary{TextFrontend(settings_.text)});
  return *vocabulary_;
}

Corpus::Context Tacotron2::context() const {
  return {settings_.corpus, settings_.text, settings_.mel, data, settings_.network.reduction, data.split_seed};
}

void Tacotron2::train_on(std::span<const Item> items) {
  training_items_ = items;
  std::vector<const Item*> all;
  for (const Item& item : items) all.push_back(&item);
  longest_ = Padding::of(all, settings_.network.reduction);
}

CorpusSummary Tacotron2::read_corpus(CacheUse use, Findings& findings) {
  train_on(corpus_.emplace(context(), open_vocabulary(), use, findings).train());
  return corpus_->summary();
}

void Tacotron2::read_split(std::optional<Split> split, Findings& findings) {
  corpus_.emplace(context(), open_vocabulary(), split, findings);
  scored_items_ = corpus_->items(corpus_->chosen_split());
}

void Tacotron2::filter_scored_items(const ScoredItemFilter& should_keep) {
  filter_items(scored_items_, should_keep, compute_identity_hash);
}

CorpusSummary Tacotron2::invent_corpus(const Workload& workload) {
  const Index symbols = std::ssize(open_vocabulary().frontend.symbols()),
              values = workload.frames * settings_.mel.n_mels;
  Random random(train.seed);
  invented_mel_.resize(train.batch_size * values);
  for (float& value : invented_mel_) value = static_cast<float>(random.uniform(-2, 2));
  invented_items_.resize(train.batch_size);
  for (Index place = 0; Item& item : invented_items_) {
    for (Index token = 0; token < workload.tokens; ++token)
      item.utterance.tokens.push_back(static_cast<Id>(random.below(symbols)));
    item.frames = workload.frames;
    item.mel = std::span(invented_mel_).subspan(place++ * values, values);
  }
  train_on(invented_items_);
  return {.lengths = std::vector(train.batch_size, workload.frames)};
}

void Tacotron2::build_model() {
  const Vocabulary& names = open_vocabulary();
  voice_.emplace(parameters, settings_,
                 Dimensions{std::ssize(names.frontend.symbols()), settings_.mel.n_mels, std::ssize(names.speakers)});
}

void Tacotron2::fit_to_corpus() {
  if (settings_.standardize) voice_->set_statistics(corpus_->statistics());
}

std::set<std::string> Tacotron2::import_weights(const StoredTensors& tensors) {
  if (settings_.text.symbols == SymbolSet::data) {
    throw UsageError(
        "weights carry no symbols, so the config must name their table in text.symbols, as "
        "tacotron2_nvidia does");
  }
  build_model();
  parameters.allocate(cpu);
  return load_torch_weights(tensors, parameters);
}

std::vector<Phase> Tacotron2::phases() const {
  return {{"", voice_->loss_terms(), [this](const StepInput& input) {
             const TeacherTensors batch(input.tensors);
             return voice_->loss_sums(batch, voice_->predict(batch, {true, input.draws}));
           }}};
}

Batch Tacotron2::make_batch(const BatchRequest& request) const {
  std::vector<const Item*> items;
  for (const Index item : request.items) items.push_back(&training_items_[item]);
  Padding padding = Padding::of(items, settings_.network.reduction);
  if (request.is_trial) {
    padding = longest_;
  } else if (request.uses_buckets) {
    // Padded tokens cost little, and every pair of sizes is another graph.
    padding = {std::min(round_up(padding.tokens, 48), longest_.tokens), bucket_length(padding.steps, longest_.steps)};
  }
  return voice_->collate(items, padding);
}

Validation Tacotron2::validate() const { return tacotron2::validate(*voice_, corpus_->items(Split::valid)); }

void Tacotron2::try_validation() const {
  constexpr std::size_t max_batch_size = 64;
  const DryRun dry_run;
  voice_->follow(select_longest(corpus_->items(Split::valid), max_batch_size), [](Index, const Speech&) {});
}

Evaluation Tacotron2::evaluate() const {
  return tacotron2::evaluate(*voice_, scored_items_, name_of(corpus_->chosen_split()));
}

RecipeFamily family() {
  const auto workload = [](std::string name, Index batch, Index tokens, Index frames, const std::string& more = "") {
    return Workload{std::move(name),
                    fmt::format("{{recipe: tacotron2, text.symbols: nvidia, audio.standardize: false, loss.mel: l2, "
                                "train.batch_size: {}, train.learning_rate: 1e-4, {}}}",
                                batch, more),
                    frames, tokens};
  };
  return {"tacotron2",
          [] { return std::make_unique<Tacotron2>(); },
          {workload("tacotron2-b8", 8, 40, 200), workload("tacotron2-b32", 32, 100, 560),
           workload("tacotron2-b64", 64, 100, 560)},
          {workload(
              "tacotron2", 3, 13, 31,
              "model: {encoder: 64, prenet: 32, attention_lstm: 128, decoder_lstm: 128, postnet: 64, reduction: 2}")}};
}

}  // namespace sonant::tacotron2
