#pragma once

#include "tagger/network.h"
#include "tagger/tokenizer.h"

namespace sonant::tagger {

// A longer sentence is tagged in overlapping windows of this many tokens, so that memory is bounded.
constexpr Index max_window_token_count = 2048;
// At each end where a window cuts a sentence, this many of its tokens only provide context.
constexpr Index context_token_count = 48;

struct Prediction {
  std::vector<Id> tags;
  std::vector<float> confidences;  // the probability of each tag's label, if asked for
  std::vector<bool> is_unseen;     // whether training lacked the word
};

struct FixedTag {
  Index token = 0;
  Id tag = 0;
};

struct PredictionOptions {
  bool keeps_labels = false;  // the labels that a sentence has stay, and the rest must fit them
  bool wants_confidences = false;
  std::optional<FixedTag> fixed_tag;  // in the first sentence, whose earlier part has already been tagged
};

// All that tagging needs.
struct Model {
  Features features;
  TagSet tags;
  Tokenizer tokenizer;
  std::string label_column_name;  // only if it was trained on CoNLL-U Plus
  std::optional<Network> network;

  // A label that the model lacks allows any tag.
  Item encode_with_labels(const TaggedSentence& sentence) const;

  // A sentence's prediction does not depend on the others.
  std::vector<Prediction> predict(std::span<const TaggedSentence> sentences, PredictionOptions options = {}) const;

  std::vector<std::string> labels_of(const Prediction& prediction) const;
};

}  // namespace sonant::tagger
