#include "metrics/spans.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/files.h"

namespace sonant::test {
namespace {

using testing::ElementsAre;
using Labels = std::vector<std::string>;

TEST(Spans, EverySchemeSpellsTheSameSpans) {
  const Labels bioes{"S-A", "B-A", "I-A", "E-A", "O", "S-B-C", "S-A"};
  for (const Labels& labels : {bioes, Labels{"I-A", "B-A", "I-A", "I-A", "O", "I-B-C", "I-A"},
                               Labels{"B-A", "B-A", "I-A", "I-A", "O", "B-B-C", "B-A"},
                               Labels{"U-A", "B-A", "I-A", "L-A", "O", "U-B-C", "U-A"}}) {
    EXPECT_THAT(spans_of(labels), ElementsAre(Span{0, 1, "A"}, Span{1, 4, "A"}, Span{5, 6, "B-C"}, Span{6, 7, "A"}));
    EXPECT_EQ(to_bioes(labels), bioes);
  }
  EXPECT_EQ(spans_of({"S-X", "S-X", "B-X", "E-X", "B-X", "E-X"}).size(), 4);
  EXPECT_FALSE(parse_span_label("INTJ") || parse_span_label("B-") || parse_span_label(""));
}

TEST(Spans, OneIsRightOnlyWithItsEndsAndItsType) {
  SpanScores scores;
  EXPECT_EQ(scores.total.f1(), 0);
  scores.add(spans_of({"B-A", "I-A", "B-B", "O", "B-A"}), spans_of({"B-A", "B-A", "B-A", "O", "I-A"}));
  EXPECT_EQ(scores.total.precision(), 1.0 / 4);
  EXPECT_EQ(scores.total.recall(), 1.0 / 3);
  EXPECT_EQ(scores.by_type["A"].f1(), 1.0 / 3);
  EXPECT_EQ(scores.by_type["B"].f1(), 0);
}

TEST(Spans, MatchConlleval) {
  SKIP_WITHOUT_TEST_DATA();
  const auto cases = nlohmann::json::parse(read_bytes(test_data() / "reference/sequence.json"))["chunk_scoring"];
  ASSERT_FALSE(cases.empty());
  for (const auto& entry : cases) {
    const auto &in = entry["inputs"], &expected = entry["expected"];
    SpanScores scores;
    for (std::size_t row = 0; row < in["gold"].size(); ++row)
      scores.add(spans_of(in["gold"][row]), spans_of(in["predicted"][row]));
    EXPECT_EQ(scores.total.gold, expected["gold_chunks"]);
    EXPECT_EQ(scores.total.found, expected["found"]);
    EXPECT_EQ(scores.total.correct, expected["correct"]);
    EXPECT_NEAR(100 * scores.total.precision(), expected["precision"], 0.005);
    EXPECT_NEAR(100 * scores.total.recall(), expected["recall"], 0.005);
    EXPECT_NEAR(100 * scores.total.f1(), expected["f1"], 0.005);
  }
}

}  // namespace
}  // namespace sonant::test
