#include "tagger/corpus_summary.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/wording.h"

namespace sonant::tagger {
namespace {

std::string line_for(const char* name, const TaggedSplit& split, bool is_held_out) {
  if (split.sentences.empty()) return {};
  Index tokens = 0;
  for (const TaggedSentence& sentence : split.sentences) tokens += std::ssize(sentence.words);
  return fmt::format("{}: {}, {}, {} {}\n", name, counted(std::ssize(split.sentences), "sentence"),
                     counted(tokens, "token"), is_held_out ? "held out of" : "from", split.join_file_names());
}

std::string sample_of(const TaggedSentence& sentence) {
  std::string sample;
  for (std::size_t token = 0; token < std::min<std::size_t>(sentence.words.size(), 8); ++token)
    sample += fmt::format(" {}/{}", sentence.words[token], sentence.labels[token]);
  return sample;
}

Hash hash_of(const TaggedSplit& split) {
  Hash hash = 0;
  for (const TaggedSentence& sentence : split.sentences) {
    hash = hash_bytes(fmt::format("{}\n{}\n{}", fmt::join(sentence.words, "\t"), fmt::join(sentence.labels, "\t"),
                                  fmt::join(sentence.inputs, "\t")),
                      hash);
  }
  return hash;
}

}  // namespace

CorpusSummary summarize(const TaggedCorpus& corpus, const TagSet& tags) {
  CorpusSummary summary{
      .identity = {{"the training split", hash_of(corpus.train)}, {"the validation split", hash_of(corpus.valid)}},
      .are_hashes_private = true};
  summary.description =
      fmt::format("{}{}{}{}; {}\nsample:{}", line_for("train", corpus.train, false),
                  line_for("valid", corpus.valid, corpus.is_valid_held_out), line_for("test", corpus.test, false),
                  corpus.train.columns_description, tags.description(), sample_of(corpus.train.sentences.front()));
  for (const TaggedSentence& sentence : corpus.train.sentences) {
    summary.lengths.push_back(std::ssize(sentence.words));
    summary.training_hashes.push_back(hash_words(sentence));
  }
  return summary;
}

}  // namespace sonant::tagger
