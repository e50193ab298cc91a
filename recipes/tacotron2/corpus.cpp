#include "tacotron2/corpus.h"

#include <fmt/core.h>

#include "core/wording.h"
#include "data/transcript_encoding.h"
#include "tacotron2/corpus_dump.h"
#include "tacotron2/corpus_speakers.h"
#include "tacotron2/corpus_summary.h"
#include "train/split_choice.h"

namespace sonant::tacotron2 {
namespace {

// A band above a recording's bandwidth may be constant.
constexpr float lowest_deviation = 0.01F;

std::string fitting_config(bool is_mandarin) {
  return fmt::format("the config that fits is tacotron2_{}", is_mandarin ? "baker" : "ljspeech");
}

TranscribedCorpus list_corpus(const Corpus::Context& context, WantedSplits wanted, Findings& findings) {
  return read_transcribed_corpus(context.data.required_root(), context.settings.files, findings,
                                 {wanted, context.data.valid_share, context.seed, fitting_config});
}

}  // namespace

void SpeechCorpusSettings::declare(Schema& schema) {
  files.declare(schema);
  schema
      .add("data.trim_db", trim_db,
           "Cuts off the start and end of a recording that lie this many decibels below its loudest part; 0 cuts "
           "nothing. A dump is never trimmed.")
      .at_least(0)
      .at_most(200);
  schema.add("data.min_seconds", min_seconds, "Utterances that are shorter after trimming are left out.").above(0);
  schema.add("data.max_seconds", max_seconds, "Utterances that are longer after trimming are left out.").above(0);
  schema.add("data.max_tokens", max_tokens, "Utterances with more tokens are left out.").at_least(1);
  schema.add_rule({"data.min_seconds", "data.max_seconds"},
                  [this] { return AudioLimits{0, min_seconds, max_seconds}.conflict(); });
}

struct Corpus::State {
  State(const Context& context, Vocabulary& vocabulary, WantedSplits wanted, CacheUse use, Findings& findings)
      : mel(context.mel) {
    TranscribedCorpus listed = list_corpus(context, wanted, findings);
    if (listed.train.empty() && listed.valid.empty() && listed.test.empty()) return;
    encode_transcripts(listed, vocabulary.frontend, findings);
    source = listed.dump ? open_dump(*listed.dump, context, vocabulary, use, findings) : open_recordings(context, use);
    if (source) load(std::move(listed), context, vocabulary, findings);
    symbols = vocabulary.frontend.symbols();
  }

  void load(TranscribedCorpus listed, const Context& context, Vocabulary& vocabulary, Findings& findings) {
    splits = Splits::from(std::move(listed), [&](std::vector<Utterance> utterances) {
      std::vector<std::optional<Item>> items = source->load(std::move(utterances), findings);
      for (std::optional<Item>& item : items) {
        if (item && !check_text_length(*item, context, findings)) item.reset();
      }
      return items;
    });
    assign_speakers(splits, vocabulary, findings);
    warn_of_large_reduction(splits.train, context.reduction, findings);
    splits.check(context.data.root, findings);
  }

  MelDefinition mel;
  std::vector<std::string> symbols;
  std::unique_ptr<MelSource> source;
  Splits splits;
  Split chosen_split = Split::valid;
};

Corpus::Corpus(const Context& context, Vocabulary& vocabulary, CacheUse use, Findings& findings)
    : state_(std::make_unique<State>(context, vocabulary, WantedSplits::all, use, findings)) {}

Corpus::Corpus(const Context& context, Vocabulary& vocabulary, std::optional<Split> split, Findings& findings)
    : state_(std::make_unique<State>(context, vocabulary, wanted_splits(split), CacheUse::fill, findings)) {
  state_->chosen_split = loaded_split(state_->splits, split, findings);
}

Corpus::~Corpus() = default;

const std::vector<Item>& Corpus::train() const { return state_->splits.train; }

const std::vector<Item>& Corpus::items(Split split) const { return items_of(state_->splits, split); }

Split Corpus::chosen_split() const { return state_->chosen_split; }

Index Corpus::get_left_out_count() const { return state_->splits.get_left_out_count(); }

CorpusSummary Corpus::summary() const { return summarize(state_->splits, state_->symbols, state_->mel.sample_rate); }

ColumnStatistics Corpus::statistics() const {
  const std::optional<ColumnStatistics> stored = state_->source ? state_->source->stored_statistics() : std::nullopt;
  ColumnStatistics statistics = stored ? *stored : measure_items(std::span(train()), &Item::mel, state_->mel.n_mels);
  statistics.raise_deviation_to(lowest_deviation);
  return statistics;
}

std::vector<float> Corpus::waveform_of(const Item& item) const {
  std::vector<float> samples = state_->source->waveform_of(item);
  if (samples.empty()) return samples;
  if (!state_->mel.fits(std::ssize(samples), item.frames)) {
    throw DataError(
        fmt::format("the audio of {} has changed since it was checked: {} do not fit {}; run the command again",
                    item.utterance.id, counted(std::ssize(samples), "sample"), counted(item.frames, "frame")));
  }
  samples.resize(item.frames * state_->mel.hop);
  return samples;
}

}  // namespace sonant::tacotron2
