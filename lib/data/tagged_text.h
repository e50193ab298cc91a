#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/findings.h"
#include "data/tagged_columns.h"
#include "data/tagged_conllu.h"
#include "io/hash.h"
#include "io/text_file.h"
#include "text/prosody.h"

// Sentences whose tokens have labels: CoNLL-U, column files, and Mandarin with break marks.
namespace sonant {

struct TaggedSentence {
  std::vector<std::string> words;
  std::vector<std::string> labels;  // of each word; empty where there is none
  std::vector<std::string> inputs;  // of each word in turn, its further columns
  std::vector<Index> lines;         // of each word
  Index file_index = 0;             // among the files of its split
};

// Equal for sentences with equal words, whatever their labels.
Hash hash_words(const TaggedSentence& sentence);

struct ParsedSentences {
  std::vector<TaggedSentence> sentences;
  Index rejected_count = 0;  // of sentences with an invalid line
  Index comment_count = 0;   // of lines in a column file
};

// Each reports the invalid lines of `file`, and omits their sentences. `columns` were selected by `layout`.
ParsedSentences read_conllu(std::span<const TextLine> lines, const ConlluLayout& layout, const TokenColumns& columns,
                            const std::string& file, Findings& findings);
ParsedSentences read_columns(std::span<const TextLine> lines, const ColumnLayout& layout, const TokenColumns& columns,
                             const std::string& file, Findings& findings);

// A unit's one input is the punctuation after it, and its label is its mark. One without a mark has `unmarked`, if it
// could take one.
TaggedSentence prosody_sentence(const std::vector<ProsodyUnit>& units, Index line, const std::string& unmarked);

}  // namespace sonant
