#include "tagger/label_checks.h"

#include <set>

#include "core/wording.h"

namespace sonant::tagger {
namespace {

// A few spans that open with I are slips. If most do, the file is IOB1.
void warn_of_stray_openings(const TaggedSplit& split, Findings& findings) {
  std::vector<Finding> strays;
  Index spans = 0;
  for (const TaggedSentence& sentence : split.sentences) {
    for (const Span& span : spans_of(sentence.labels)) {
      ++spans;
      if (!parse_span_label(sentence.labels[span.begin]).value_or(SpanLabel{}).continues_span()) continue;
      strays.push_back({.file = split.get_file(sentence),
                        .line = sentence.lines[span.begin],
                        .problem = "a label continues no span, so it opens one",
                        .found = sentence.labels[span.begin],
                        .fix = "open the span with B, or correct the label before it"});
    }
  }
  if (2 * std::ssize(strays) > spans) return;
  for (Finding& stray : strays) findings.warning(std::move(stray));
}

bool has_learnable_labels(const TaggedSentence& sentence, const TagSet& tags, const std::string& file,
                          Findings& findings) {
  const std::vector<std::string> names = tags.tags_of(sentence.labels);
  bool is_sound = true;
  for (std::size_t token = 0; token < names.size(); ++token) {
    if (names[token].empty() || tags.find(names[token])) continue;
    const bool is_misspelt = tags.has_spans() && !parse_span_label(names[token]);
    findings.error({.file = file,
                    .line = sentence.lines[token],
                    .problem = is_misspelt ? "the label does not mark a span, as the others do"
                                           : "the model that training starts from lacks a label",
                    .found = sentence.labels[token],
                    .fix = is_misspelt ? "write O, or a position and a type such as B-PER"
                                       : "train a new model, without --init-from"});
    is_sound = false;
  }
  return is_sound;
}

}  // namespace

void check_tag_count(const TagSet& tags, const std::string& file, Findings& findings) {
  if (tags.count() == 1) {
    findings.warning({.file = file,
                      .problem = "every word has the same label, so every model scores perfectly",
                      .found = tags.label_of(0),
                      .fix = "check that data.label_column is the labels' column"});
  }
  if (tags.count() <= max_tag_count) return;
  findings.fatal({.file = file,
                  .problem = "there are too many different labels",
                  .found = with_commas(tags.count()),
                  .expected = "at most " + with_commas(max_tag_count),
                  .fix = "check that data.label_column is the labels' column"});
}

void check_training_split(TaggedSplit& split, const TagSet& tags, Index max_tokens, Findings& findings) {
  if (split.sentences.empty()) return;
  if (tags.has_spans()) warn_of_stray_openings(split, findings);
  std::erase_if(split.sentences, [&](const TaggedSentence& sentence) {
    if (std::ssize(sentence.words) <= max_tokens)
      return !has_learnable_labels(sentence, tags, split.get_file(sentence), findings);
    findings.warning({.file = split.get_file(sentence),
                      .line = sentence.lines[0],
                      .problem = "the sentence is too long, and is left out",
                      .found = counted(std::ssize(sentence.words), "token"),
                      .fix = "put a blank line after each sentence, or raise data.max_tokens"});
    return true;
  });
  if (split.sentences.empty())
    findings.fatal(
        {.file = split.join_file_names(), .problem = "no training sentence is left", .fix = "mend the other findings"});
}

void check_scored_split(const TaggedSplit& split, const TagSet& tags, Findings& findings) {
  std::set<std::string> reported;
  for (const TaggedSentence& sentence : split.sentences) {
    const std::vector<std::string> names = tags.tags_of(sentence.labels);
    for (std::size_t token = 0; token < names.size(); ++token) {
      if (names[token].empty() || tags.find(names[token]) || !reported.insert(sentence.labels[token]).second) continue;
      findings.warning({.file = split.get_file(sentence),
                        .line = sentence.lines[token],
                        .problem = "a label was not seen in training, so it counts as wrong",
                        .found = sentence.labels[token],
                        .fix = "correct it, or add training sentences that have it"});
    }
  }
}

}  // namespace sonant::tagger
