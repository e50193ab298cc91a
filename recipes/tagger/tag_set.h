#pragma once

#include <map>

#include "core/tables.h"
#include "data/tagged_corpus.h"
#include "metrics/spans.h"
#include "text/symbol_table.h"

namespace sonant::tagger {

// With `runs`, labels are O and bare types such as PER, and a span is a run of one type.
enum class Scheme { words, breaks, runs, iob2, bioes, bilou, bmes };

constexpr Index max_tag_count = 2000;

using LabelCounts = std::map<std::string, Index>;

// Omits the empty label.
LabelCounts count_labels(const TaggedSplit& split);

// A few mistyped labels do not change the scheme of a corpus of spans, so that they are reported.
Scheme detect_scheme(const LabelCounts& label_counts);

// The tags that the model chooses among, and the corpus's labels that they stand for. Spans are always learned as
// BIOES, whose tags tell where a span ends, and are written in the corpus's scheme; IOB1 is written as IOB2.
class TagSet {
 public:
  TagSet() = default;
  TagSet(Scheme scheme, const std::vector<std::string>& tags);

  static TagSet learn(const TaggedSplit& training, TaggedFormat format);
  static TagSet restore(const Tables& tables);
  void store(Tables& tables) const;

  bool has_spans() const { return scheme_ >= Scheme::iob2; }  // whose tags tell their positions
  Scheme scheme() const { return scheme_; }
  Index count() const { return std::ssize(table_.symbols()); }
  std::string description() const;  // "17 labels", "3 types of span, written in IOB2"

  // The tag of each label, which the model may lack.
  std::vector<std::string> tags_of(const std::vector<std::string>& labels) const;
  std::optional<Id> find(const std::string& tag) const { return table_.find(tag); }

  std::string label_of(const std::string& tag) const;
  const std::string& label_of(Id tag) const { return labels_[tag]; }

  // For a Crf: the moves that would spell no span.
  std::vector<float> forbidden_moves() const;

  // What precision and recall count: spans, single words, or breaks of at least each level inside the sentence.
  std::vector<Span> scored_spans(const std::vector<std::string>& labels) const;

 private:
  Scheme scheme_ = Scheme::words;
  SymbolTable table_;
  std::vector<std::string> labels_;
};

}  // namespace sonant::tagger
