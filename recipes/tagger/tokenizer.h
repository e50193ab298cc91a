#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/tables.h"
#include "data/tagged_text.h"

namespace sonant::tagger {

// Splits raw text into tokens as the training corpus does: into words, with or without their clitics (do n't, l' eau),
// or into characters. Without tables, it splits into words and leaves contractions whole.
class Tokenizer {
 public:
  void restore(const Tables& tables);
  void store(Tables& tables) const;

  // A clitic that `sentences` do not contain keeps its earlier treatment.
  void learn(std::span<const TaggedSentence> sentences);

  // A space between words is the token " " if the corpus has such tokens.
  std::vector<std::string> split_line(std::string_view line) const;

 private:
  void learn_clitics(std::span<const TaggedSentence> sentences);
  void append_split_clitics(const std::string& token, std::vector<std::string>& tokens) const;
  std::vector<std::string> split_characters(std::string_view line) const;

  std::set<std::u32string, std::less<>> clitics_;  // in lower case, with ASCII apostrophes
  bool splits_characters_ = false, has_space_tokens_ = false;
};

}  // namespace sonant::tagger
