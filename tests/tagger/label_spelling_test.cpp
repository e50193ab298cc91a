#include "tagger/label_spelling.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <ranges>

namespace sonant::tagger {
namespace {

TaggedSplit make_split(std::string_view labels) {
  TaggedSentence sentence{.labels = split_words(labels) | std::ranges::to<std::vector<std::string>>()};
  sentence.lines.assign(sentence.labels.size(), 1);
  return {{"train.txt"}, {sentence}};
}

std::string normalize_text(std::string_view labels, const TagSet* tags = nullptr) {
  TaggedSplit split = make_split(labels);
  Findings findings;
  normalize_labels(split, tags, findings);
  std::string result = fmt::to_string(fmt::join(split.sentences[0].labels, " "));
  EXPECT_EQ(findings.warnings().empty(), result == labels) << labels;
  return result;
}

TEST(LabelSpelling, RewritesSpanLabelsInTheStandardForm) {
  EXPECT_EQ(normalize_text("B-ORG 0 0 O"), "B-ORG O O O");
  EXPECT_EQ(normalize_text("ORG 0 0 GEO 0 GEO"), "ORG O O GEO O GEO");
  EXPECT_EQ(normalize_text("b-org i-org o"), "B-org I-org O");
  EXPECT_EQ(normalize_text("B-Org I-ORG O B-ORG B-ORG"), "B-ORG I-ORG O B-ORG B-ORG");
  EXPECT_EQ(normalize_text("B_ORG I_ORG O"), "B-ORG I-ORG O");
  EXPECT_EQ(normalize_text("ORG_B ORG_I - - -"), "B-ORG I-ORG O O O");
}

TEST(LabelSpelling, KeepsLabelsThatDoNotMarkSpans) {
  for (const char* labels : {"0 0 0 1 2", "n v Ng NG o b n v", "NOUN-S VERB-I ADJ", "B-ORG I-ORG O B_ORG"})
    EXPECT_EQ(normalize_text(labels), labels);
}

TEST(LabelSpelling, UsesTheSpellingOfTheModel) {
  const TagSet tags = TagSet::learn(make_split("B-Org O"), TaggedFormat::columns);
  EXPECT_EQ(normalize_text("b-ORG I-ORG 0", &tags), "B-Org I-Org O");
}

}  // namespace
}  // namespace sonant::tagger
