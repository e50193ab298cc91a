#pragma once

#include "data/tagged_corpus.h"

namespace sonant::tagger {

struct FeatureSettings {
  bool shape = true;
  Index prefixes = 3, suffixes = 4;
};

struct NetworkSettings {
  Index embedding = 128, lstm = 256, layers = 1;
  double dropout = 0.3;
};

struct Settings {
  TaggedCorpusSettings corpus;
  bool normalizes_labels = true;
  Index max_tokens = 500;
  fs::path vectors;
  Index max_vectors = 50'000;
  FeatureSettings features;
  NetworkSettings network;
  double feature_dropout = 0.2, rare_dropout = 0.5;

  void declare(Schema& schema);
};

}  // namespace sonant::tagger
