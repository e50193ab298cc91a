#pragma once

#include "audio/mel_definition.h"
#include "data/transcribed_corpus.h"
#include "text/settings.h"
#include "transducer/beam.h"
#include "transducer/network.h"

namespace sonant::transducer {

enum class Centring { level, bands };

struct AugmentSettings {
  double speed = 0.1, tempo = 0.1;
  Index band_masks = 2;
  double band_mask_share = 0.15;
  double time_masks = 1, time_mask_seconds = 0.1;
};

struct Settings {
  CorpusSettings corpus{.format = CorpusFormat::kaldi};
  double min_seconds = 0.1, max_seconds = 40;
  Language language = Language::en;
  MelDefinition mel{.sample_rate = 16'000, .fft_size = 512, .window = 400, .hop = 160};
  Centring centring = Centring::level;
  AugmentSettings augment;
  NetworkSettings network;
  double ctc_weight = 0.3;
  SearchSettings search;
  double piece_seconds = 20;

  void declare(Schema& schema);

  double frames_per_second() const { return 1 / mel.seconds_of(1); }

  // More than anybody says in that many mel frames: read speech has 10 to 25 characters a second.
  Index most_symbols_in(Index frames) const { return 3 + static_cast<Index>(40 * mel.seconds_of(frames)); }
};

}  // namespace sonant::transducer
