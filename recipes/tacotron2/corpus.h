#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "audio/mel_definition.h"
#include "data/column_statistics.h"
#include "data/transcribed_corpus.h"
#include "text/frontend.h"
#include "train/recipe.h"

namespace sonant::tacotron2 {

struct SpeechCorpusSettings {
  CorpusSettings files;
  double trim_db = 0;  // 0 trims nothing
  double min_seconds = 0.3, max_seconds = 20;
  Index max_tokens = 400;

  void declare(Schema& schema);
};

// An utterance that passed every check.
struct Item {
  Utterance utterance;  // with its tokens
  Id speaker = 0;
  Index frames = 0;
  std::span<const float> mel;  // [frames, bands], not standardised; empty under CacheUse::read_only

  Index samples = 0, trimmed_samples = 0;  // those that the mel covers, to within a hop, and those cut from the ends
  Hash content = 0;                        // of its audio, or of a dump's mel
};

// Returns the item's hash in the corpus's identity, which covers its audio, tokens and speaker.
Hash compute_identity_hash(const Item& item);

// What a model knows of its corpus besides its weights. Reading a corpus adds to it, unless it is closed.
struct Vocabulary {
  TextFrontend frontend;
  std::vector<std::string> speakers;  // in id order; empty if the corpus names none
  bool is_closed = false;             // a trained model that is being resumed or used: it can learn no new names
  bool is_new = true;                 // no model has used it yet, so a dump may replace its frontend
};

// The utterances of a run, checked, with their mels mapped from the cache.
class Corpus {
 public:
  struct Context {
    const SpeechCorpusSettings& settings;
    const TextSettings& text;
    const MelDefinition& mel;
    const DataSettings& data;
    Index reduction, seed;
  };

  // Checks every split, and holds a validation split out if there is none.
  Corpus(const Context& context, Vocabulary& vocabulary, CacheUse use, Findings& findings);

  // Checks and loads one split alone; by default the test split if there is one.
  Corpus(const Context& context, Vocabulary& vocabulary, std::optional<Split> split, Findings& findings);

  ~Corpus();

  const std::vector<Item>& train() const;
  const std::vector<Item>& items(Split split) const;
  Split chosen_split() const;        // of the second constructor
  Index get_left_out_count() const;  // listed rows that gave no item

  // Its lengths are the training items' frames.
  CorpusSummary summary() const;

  // Over the frames of the training items, or of 2,000 evenly spread ones if there are more; a dump's own, if it has
  // them. No deviation is below 0.01.
  ColumnStatistics statistics() const;

  // Exactly frames * hop samples, in step with the mel. Empty for a dump without waveforms. Thread-safe.
  std::vector<float> waveform_of(const Item& item) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sonant::tacotron2
