#include "tagger/recipe.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/log.h"
#include "core/wording.h"
#include "data/sampler.h"
#include "ops/embedding.h"
#include "tagger/corpus_summary.h"
#include "tagger/label_checks.h"
#include "tagger/label_spelling.h"
#include "tagger/scoring.h"
#include "train/split_choice.h"

namespace sonant::tagger {
namespace {

// Letters, since the digits of words are all read as one.
std::string invented_word(Index number) {
  std::string word;
  for (; number > 0 || word.empty(); number /= 26) word += static_cast<char>('a' + number % 26);
  return word;
}

std::string format_sentence_id(const TaggedSplit& split, const TaggedSentence& sentence) {
  return sentence.lines.empty() ? "" : fmt::format("{}:{}", split.get_file(sentence), sentence.lines[0]);
}

}  // namespace

void Tagger::start_model(TagSet tags) {
  model_.emplace(Model{Features(settings_.features, settings_.corpus.input_count()), std::move(tags)});
}

void Tagger::restore_tables(const Tables& tables, bool may_grow) {
  start_model(TagSet::restore(tables));
  model_->features.restore(tables);
  model_->tokenizer.restore(tables);
  if (const auto table = tables.find("label_column"); table != tables.end() && !table->second.empty())
    model_->label_column_name = table->second[0];
  may_grow_ = may_grow;
}

Tables Tagger::tables() const {
  Tables result;
  model_->features.store(result);
  model_->tags.store(result);
  model_->tokenizer.store(result);
  if (!model_->label_column_name.empty()) result["label_column"] = {model_->label_column_name};
  return result;
}

void Tagger::read_splits(WantedSplits wanted, Findings& findings) {
  corpus_ =
      read_tagged_corpus(data.required_root(), settings_.corpus, {wanted, data.valid_share, data.split_seed}, findings);
}

void Tagger::normalize_split(TaggedSplit& split, Findings& findings) const {
  if (settings_.normalizes_labels) normalize_labels(split, model_ ? &model_->tags : nullptr, findings);
}

void Tagger::check_scored_splits(Findings& findings) {
  for (TaggedSplit* split : {&corpus_.valid, &corpus_.test}) {
    normalize_split(*split, findings);
    check_scored_split(*split, model_->tags, findings);
  }
}

void Tagger::load_vectors(Findings& findings) {
  const WordVectors vectors = read_word_vectors(settings_.vectors, settings_.max_vectors, findings);
  vector_rows_ = model_->features.adopt(vectors);
  if (const Index repeated_count = std::ssize(vectors.words) - model_->features.vector_count(); repeated_count > 0) {
    log_info(fmt::format("{}: skipped {} whose word differs from an earlier one only in case or digits",
                         settings_.vectors.string(), counted(repeated_count, "vector")));
  }
}

void Tagger::train_on(std::span<const TaggedSentence> sentences) {
  if (may_grow_) model_->features.learn(sentences);
  std::vector<double> counts(model_->features.count());
  for (const TaggedSentence& sentence : sentences) {
    const Item& item = items_.emplace_back(model_->encode_with_labels(sentence));
    longest_ = std::max(longest_, item.tokens());
    for (const Id feature : item.features) {
      if (feature != no_symbol) ++counts[feature];
    }
  }
  for (const double count : counts)
    hiding_rates_.push_back(1 -
                            (1 - settings_.feature_dropout) * count / std::max(count + settings_.rare_dropout, 1.0));
}

CorpusSummary Tagger::read_corpus(CacheUse /*use*/, Findings& findings) {
  read_splits(WantedSplits::all, findings);
  if (corpus_.train.sentences.empty()) return {};
  normalize_split(corpus_.train, findings);
  if (!model_) {
    start_model(TagSet::learn(corpus_.train, settings_.corpus.format));
    if (!settings_.vectors.empty()) load_vectors(findings);
  }
  check_tag_count(model_->tags, corpus_.train.join_file_names(), findings);
  check_training_split(corpus_.train, model_->tags, settings_.max_tokens, findings);
  if (findings.has_fatal()) return {};
  check_scored_splits(findings);
  if (may_grow_) {
    model_->tokenizer.learn(corpus_.train.sentences);
    model_->label_column_name = corpus_.train.label_column_name;
  }
  train_on(corpus_.train.sentences);
  return summarize(corpus_, model_->tags);
}

void Tagger::read_split(std::optional<Split> split, Findings& findings) {
  read_splits(wanted_splits(split), findings);
  if (split == Split::test && corpus_.test.files.empty() && !findings.has_fatal())
    throw UsageError("the corpus has no test split; name its file with data.test, or use --split valid");
  check_scored_splits(findings);
}

void Tagger::filter_scored_items(const ScoredItemFilter& should_keep) {
  TaggedSplit& split = has_test_split() ? corpus_.test : corpus_.valid;
  std::erase_if(split.sentences, [&](const TaggedSentence& sentence) {
    return !should_keep({format_sentence_id(split, sentence), hash_words(sentence)});
  });
}

CorpusSummary Tagger::invent_corpus(const Workload& workload) {
  constexpr Index tag_count = 23;
  TaggedSentence vocabulary;
  for (Index word = 0; word < workload.tokens; ++word) vocabulary.words.push_back(invented_word(word));
  const std::vector tags(vocabulary.words.begin(), vocabulary.words.begin() + tag_count);
  start_model({Scheme::words, tags});
  model_->features.learn({&vocabulary, 1});
  Random random(train.seed);
  corpus_.train.sentences.resize(train.batch_size);
  for (TaggedSentence& sentence : corpus_.train.sentences) {
    for (Index token = 0; token < workload.frames; ++token) {
      sentence.words.push_back(vocabulary.words[random.below(workload.tokens)]);
      sentence.labels.push_back(tags[random.below(tag_count)]);
    }
  }
  train_on(corpus_.train.sentences);
  return {.lengths = std::vector(train.batch_size, workload.frames)};
}

std::vector<Phase> Tagger::phases() const {
  return {{"", {{"crf"}}, [&network = *model_->network](const StepInput& input) {
             const Tokens tokens(input.tensors);
             return std::vector{crf_loss(network.emissions(tokens, &input.draws), network.crf(), tokens.tags)};
           }}};
}

Item Tagger::with_features_hidden(Item item, Random random) const {
  for (Id& feature : item.features) {
    if (feature != no_symbol && random.uniform() < hiding_rates_[feature]) feature = no_symbol;
  }
  for (Id& vector : item.vectors) {
    if (random.uniform() < settings_.feature_dropout) vector = no_symbol;
  }
  return item;
}

Batch Tagger::make_batch(const BatchRequest& request) const {
  Batch batch;
  std::vector<Item> items;
  Index tokens = 0;
  for (const Index place : request.items) {
    const Random random = request.random.fork("features").fork(request.first_place + std::ssize(items));
    const Item& item = items.emplace_back(with_features_hidden(items_[place], random));
    tokens = std::max(tokens, item.tokens());
    batch.real_frames += item.tokens();
    batch.ids.push_back(format_sentence_id(corpus_.train, corpus_.train.sentences[place]));
  }
  if (request.uses_buckets) tokens = bucket_length(tokens, longest_);
  batch.tensors = collate(items, tokens, model_->features.slots(), model_->tags.count());
  // By the sentence: batches are of one length, so a mean over tokens would favour the words of short sentences.
  batch.counts = {static_cast<double>(items.size())};
  batch.padded_frames = std::ssize(items) * tokens;
  return batch;
}

Validation Tagger::validate() const {
  return {score(*model_, corpus_.valid.sentences, name_of(Split::valid)).overall.metrics};
}

void Tagger::try_validation() const {
  const auto longest = std::ranges::max_element(corpus_.valid.sentences, {},
                                                [](const TaggedSentence& sentence) { return sentence.words.size(); });
  if (longest != corpus_.valid.sentences.end()) model_->predict({&*longest, 1});
}

Evaluation Tagger::evaluate() const {
  const bool has_test = has_test_split();
  return score(*model_, (has_test ? corpus_.test : corpus_.valid).sentences,
               name_of(has_test ? Split::test : Split::valid));
}

// A workload's frames are the words of a sentence, and its tokens the words of the vocabulary.
RecipeFamily family() {
  return {
      "tagger",
      [] { return std::make_unique<Tagger>(); },
      {{"tagger-b64",
        "{recipe: tagger, train.batch_size: 64, model: {shape: false, prefixes: 0, suffixes: 0, embedding: 128, lstm: "
        "256, layers: 1, dropout: 0, feature_dropout: 0, rare_dropout: 0}}",
        32, 20'000}},
      {{"tagger", "{recipe: tagger, train.batch_size: 3, model: {embedding: 32, lstm: 32, layers: 2}}", 13, 100}}};
}

}  // namespace sonant::tagger
