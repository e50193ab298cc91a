#pragma once

#include "audio/mel_definition.h"
#include "tacotron2/corpus.h"
#include "tacotron2/network_settings.h"
#include "text/settings.h"

namespace sonant::tacotron2 {

struct Settings {
  SpeechCorpusSettings corpus;
  TextSettings text;
  MelDefinition mel;
  bool standardize = true;
  NetworkSettings network;
  LossSettings loss;
  Index window = 4;

  void declare(Schema& schema);
};

}  // namespace sonant::tacotron2
