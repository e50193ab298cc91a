#include "transducer/recipe.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/host_memory.h"
#include "train/item_selection.h"
#include "train/split_choice.h"
#include "transducer/scoring.h"

namespace sonant::transducer {
namespace {

// An invented corpus writes Chinese characters, of which there are enough.
constexpr Index invented_symbols = 512;
constexpr char32_t first_invented_character = U'一';

}  // namespace

void Transducer::train_on(std::span<const Item> items) {
  training_items_ = items;
  for (const Item& item : items)
    longest_ = {std::max(longest_.frames, item.frames), std::max(longest_.labels, std::ssize(item.utterance.tokens))};
}

CorpusSummary Transducer::read_corpus(CacheUse use, Findings& findings) {
  train_on(
      corpus_.emplace(settings_, data, data.split_seed, WantedSplits::all, use, alphabet_, findings).splits().train);
  return corpus_->summary(alphabet_);
}

void Transducer::read_split(std::optional<Split> split, Findings& findings) {
  corpus_.emplace(settings_, data, data.split_seed, wanted_splits(split), CacheUse::fill, alphabet_, findings);
  scored_split_ = loaded_split(corpus_->splits(), split, findings);
  scored_items_ = items_of(corpus_->splits(), scored_split_);
}

void Transducer::filter_scored_items(const ScoredItemFilter& should_keep) {
  filter_items(scored_items_, should_keep, compute_identity_hash);
}

CorpusSummary Transducer::invent_corpus(const Workload& workload) {
  std::set<char32_t> characters;
  while (std::ssize(characters) + 1 < invented_symbols)
    characters.insert(first_invented_character + static_cast<char32_t>(characters.size()));
  alphabet_.learn(characters);
  const Index values = workload.frames * settings_.mel.n_mels;
  Random random(train.seed);
  invented_features_.resize(train.batch_size * values);
  for (float& value : invented_features_) value = static_cast<float>(random.uniform(-2, 2));
  invented_items_.resize(train.batch_size);
  for (Index place = 0; Item& item : invented_items_) {
    for (Index token = 0; token < workload.tokens; ++token)
      item.utterance.tokens.push_back(static_cast<Id>(1 + random.below(invented_symbols - 1)));
    item.frames = workload.frames;
    item.features = std::span(invented_features_).subspan(place++ * values, values);
  }
  train_on(invented_items_);
  return {.lengths = std::vector(train.batch_size, workload.frames)};
}

void Transducer::fit_to_corpus() {
  model_->set_statistics(measure_items(training_items_, &Item::features, settings_.mel.n_mels));
}

std::vector<Phase> Transducer::phases() const {
  return {{"", model_->loss_terms(),
           [this](const StepInput& input) { return model_->loss_sums(input.tensors, &input.draws); }}};
}

Batch Transducer::make_batch(const BatchRequest& request) const {
  return model_->training_batch(training_items_, request, longest_);
}

Validation Transducer::validate() const { return transducer::validate(*model_, alphabet_, corpus_->splits().valid); }

void Transducer::try_validation() const {
  constexpr std::size_t trial_item_count = 256;  // Enough to fill the largest batch of every thread.
  const DryRun dry_run;
  model_->mean_loss(select_longest(corpus_->splits().valid, trial_item_count));
}

Evaluation Transducer::evaluate() const {
  return transducer::evaluate(*model_, alphabet_, scored_items_, name_of(scored_split_));
}

RecipeFamily family() {
  const auto workload = [](std::string name, Index batch, Index labels, Index frames, const std::string& more) {
    return Workload{
        std::move(name),
        fmt::format("{{recipe: transducer, train.batch_size: {}, train.learning_rate: 1e-4, {}}}", batch, more), frames,
        labels};
  };
  // The joint and its loss, behind the least encoder and predictor that there can be.
  const Workload joint =
      workload("joint-b32", 32, 60, 300,
               "model: {subsampling: 1, convolutions: 1, taps: 1, encoder: 32, layers: 0, embedding: 32, "
               "context: 1, joint: 512, dropout: 0}, augment: {speed: 0, tempo: 0}, loss.ctc_weight: 0");
  // A hidden frame puts a new model's ReLUs exactly on their corner, where rounding decides the slope.
  const auto self_test = [&](std::string name, Index batch, Index labels, Index frames, const std::string& form) {
    return workload(std::move(name), batch, labels, frames,
                    "augment.time_masks: 0, model: {encoder: 32, layers: 1, embedding: 16, joint: 24, " + form + "}");
  };
  return {"transducer",
          [] { return std::make_unique<Transducer>(); },
          {joint},
          {self_test("transducer", 3, 5, 45, "two_way: true, predictor: stateless"),
           self_test("transducer, one-way", 2, 3, 21, "two_way: false, predictor: lstm")}};
}

}  // namespace sonant::transducer
