#pragma once

#include <span>

#include "core/tables.h"
#include "data/word_vectors.h"
#include "tagger/settings.h"
#include "text/symbol_table.h"

namespace sonant::tagger {

// A feature that occurs fewer times in the corpus is not stored as text, since a model may be shared.
constexpr Index min_stored_text_count = 5;

// A sentence as the network sees it. What the tables lack is `no_symbol`.
struct Item {
  std::vector<Id> features;  // [tokens, slots]; the word comes first
  std::vector<Id> vectors;   // [tokens]
  std::vector<Id> tags;      // [tokens]; `any_tag` where none is given

  Index tokens() const { return std::ssize(tags); }
};

// Names each token's word, shape, affixes and further columns, and numbers those that training has seen.
class Features {
 public:
  Features(const FeatureSettings& settings, Index inputs) : settings_(settings), inputs_(inputs) {}

  void restore(const Tables& tables);
  void store(Tables& tables) const;

  // Old ids stay. A rare feature is stored as a 32-bit hash. An identifier, such as an e-mail address, is always stored
  // as a hash, and is omitted if it is rare.
  void learn(std::span<const TaggedSentence> sentences);
  // Returns the rows of the words that it keeps, with a mean square of one.
  std::vector<float> adopt(const WordVectors& vectors);

  // With no tag given. Thread-safe.
  Item encode(const TaggedSentence& sentence) const;

  Index slots() const { return 1 + (settings_.shape ? 1 : 0) + settings_.prefixes + settings_.suffixes + inputs_; }
  Index count() const { return std::ssize(table_.symbols()); }
  Index vector_count() const { return std::ssize(vector_words_.symbols()); }
  Index vector_width() const { return vector_width_; }

 private:
  std::optional<Id> find_feature(const std::string& name) const;

  // One for each slot; empty where the word is too short.
  void name_features(const TaggedSentence& sentence, Index token, std::vector<std::string>& names) const;

  FeatureSettings settings_;
  Index inputs_;
  SymbolTable table_, vector_words_;
  Index vector_width_ = 0;
};

}  // namespace sonant::tagger
