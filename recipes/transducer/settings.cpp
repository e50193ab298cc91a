#include "transducer/settings.h"

#include <fmt/core.h>

#include <bit>

#include "data/audio_checks.h"

namespace sonant::transducer {
namespace {

void declare_data(Schema& schema, Settings& settings) {
  settings.corpus.declare(schema);
  schema.add_rule({"data.format"}, [&settings]() -> std::string {
    if (settings.corpus.format != CorpusFormat::dump) return "";
    return "data.format is dump, which holds a synthesiser's ids and mels; give the recordings that it was made from";
  });
  schema.add("data.min_seconds", settings.min_seconds, "Shorter utterances are left out.").above(0);
  schema.add("data.max_seconds", settings.max_seconds, "Longer utterances are left out.").above(0).at_most(600);
  schema.add_rule({"data.min_seconds", "data.max_seconds"},
                  [&settings] { return AudioLimits{0, settings.min_seconds, settings.max_seconds}.conflict(); });
  declare_language(schema, settings.language,
                   "`en` spells out numbers, money, units and abbreviations. Another ISO 639 code, such as `de`, "
                   "applies that language's letter case and numbers; `none` applies no rules.");
  settings.mel.declare(schema);
  schema
      .add("audio.centring", settings.centring, {{"level", Centring::level}, {"bands", Centring::bands}},
           "What is taken from each utterance's mels: their mean `level`, or the mean of each of the `bands`, which "
           "also undoes a microphone's colour.")
      .fixed();
}

void declare_augmentation(Schema& schema, AugmentSettings& augment) {
  schema.add("augment.speed", augment.speed, "The most that an utterance is sped up or slowed down, pitch and all.")
      .at_least(0)
      .at_most(0.3);
  schema.add("augment.tempo", augment.tempo, "The most that its tempo changes on top of that.")
      .at_least(0)
      .at_most(0.3);
  schema.add("augment.band_masks", augment.band_masks, "Runs of bands that are hidden in each utterance.")
      .at_least(0)
      .at_most(100);
  schema.add("augment.band_mask_share", augment.band_mask_share, "The widest such run, as a share of the bands.")
      .at_least(0)
      .at_most(1);
  schema.add("augment.time_masks", augment.time_masks, "Runs of frames that are hidden in each second, on average.")
      .at_least(0)
      .at_most(100);
  schema.add("augment.time_mask_seconds", augment.time_mask_seconds, "The longest such run.").at_least(0).at_most(10);
}

void declare_network(Schema& schema, NetworkSettings& network) {
  const auto add_size = [&](const char* name, Index& field, double least, double most, const char* documentation) {
    schema.add(name, field, documentation).at_least(least).at_most(most).fixed();
  };
  add_size("model.subsampling", network.subsampling, 1, 16, "Mel frames to one frame of the encoder: a power of two.");
  add_size("model.convolutions", network.convolutions, 1, 32,
           "The encoder's convolutions. The first ones each halve the frames, as far as model.subsampling.");
  add_size("model.taps", network.taps, 1, 31, "Frames that each of them sees.");
  add_size("model.encoder", network.encoder, 2, 4096, "Width of the encoder. A two-way LSTM has half of it each way.");
  add_size("model.layers", network.layers, 0, 32, "The encoder's LSTM layers.");
  schema.add("model.two_way", network.is_two_way, "Whether the encoder also looks ahead.").fixed();
  schema
      .add("model.predictor", network.predictor_kind,
           {{"stateless", PredictorKind::stateless}, {"lstm", PredictorKind::lstm}},
           "A `stateless` predictor sees the last model.context symbols, and an `lstm` all of them.")
      .fixed();
  add_size("model.context", network.context, 1, 32, "Symbols that a stateless predictor sees.");
  add_size("model.embedding", network.predictor, 1, 4096, "Width of a symbol's embedding, and of the predictor.");
  add_size("model.joint", network.joint, 1, 4096, "Width of the joint.");
  schema.add("model.dropout", network.dropout, "After each layer of the encoder and the predictor.")
      .at_least(0)
      .below(1);

  schema.add_rule({"model.subsampling", "model.convolutions"}, [&network]() -> std::string {
    const auto factor = static_cast<std::uint64_t>(network.subsampling);
    if (!std::has_single_bit(factor))
      return fmt::format("model.subsampling ({}) is not a power of two; use {}", factor, std::bit_floor(factor));
    if (std::countr_zero(factor) <= network.convolutions) return "";
    return fmt::format("model.subsampling ({}) takes {} convolutions, but model.convolutions is {}; raise that", factor,
                       std::countr_zero(factor), network.convolutions);
  });
  schema.add_rule({"model.encoder", "model.two_way"}, [&network]() -> std::string {
    if (!network.is_two_way || network.encoder % 2 == 0) return "";
    return fmt::format("model.encoder ({}) is odd, but a two-way LSTM has half of it each way; use {}", network.encoder,
                       network.encoder + 1);
  });
}

}  // namespace

void Settings::declare(Schema& schema) {
  declare_data(schema, *this);
  declare_augmentation(schema, augment);
  declare_network(schema, network);
  schema.add("loss.ctc_weight", ctc_weight, "Of a CTC loss on the encoder alone, which helps it to align; 0 for none.")
      .at_least(0);
  schema.add("search.beam", search.beam, "Hypotheses that the search keeps; 1 is greedy search.")
      .at_least(1)
      .at_most(1000);
  schema
      .add("search.length_penalty", search.length_penalty,
           "A hypothesis of n symbols is ranked by its log-probability over ((5 + n) / 6) to this power. Above 0 it "
           "favours longer ones.")
      .at_least(0)
      .at_most(2);
  schema
      .add("search.piece_seconds", piece_seconds,
           "`transcribe` cuts a longer recording at its pauses. About the longest training utterance is best.")
      .at_least(2)
      .at_most(600);
}

}  // namespace sonant::transducer
