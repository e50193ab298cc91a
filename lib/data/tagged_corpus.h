#pragma once

#include "data/tagged_text.h"
#include "data/transcribed_corpus.h"

namespace sonant {

enum class TaggedFormat { columns, conllu, baker };

struct TaggedCorpusSettings {
  TaggedFormat format = TaggedFormat::columns;
  std::string train, valid, test;  // under the root; empty to find them by name
  TokenColumns columns;

  void declare(Schema& schema);

  // How many inputs a token has besides its word.
  Index input_count() const { return format == TaggedFormat::baker ? 1 : std::ssize(columns.inputs); }
};

struct TaggedSplit {
  std::vector<std::string> files;  // as diagnostics name them; empty if the corpus lacks the split
  std::vector<TaggedSentence> sentences;
  Index unusable_count = 0;         // of sentences that were omitted
  std::string columns_description;  // "words from column 1, labels from the last column"
  std::string label_column_name;    // only in CoNLL-U Plus

  const std::string& get_file(const TaggedSentence& sentence) const { return files[sentence.file_index]; }
  std::string join_file_names() const;
};

struct TaggedCorpus {
  TaggedSplit train, valid, test;
  bool is_valid_held_out = false;
};

// Reads the wanted splits. Each fault becomes a finding, and its sentence is left out; a split that cannot be read, or
// has no labelled sentence, is fatal. Sentences are held out by their words, so equal ones stay together.
TaggedCorpus read_tagged_corpus(const fs::path& root, const TaggedCorpusSettings& settings,
                                const CorpusRequest& request, Findings& findings);

}  // namespace sonant
