#include "text/tokens.h"

#include <gmock/gmock.h>

#include "text/prosody.h"
#include "text/reading.h"

namespace sonant::test {
namespace {

using testing::ElementsAre;

TEST(Tokens, PunctuationIsSplitOffTheEndsOfWords) {
  EXPECT_THAT(split_tokens(" “Dr. Lee's U.S. café,” costs\u00A0$3.50... (really)?!"),
              ElementsAre("“", "Dr.", "Lee's", "U.S.", "café", ",", "”", "costs", "$", "3.50", "...", "(", "really",
                          ")", "?", "!"));
}

TEST(Tokens, PunctuationSeparatesWordsWithoutASpace) {
  EXPECT_THAT(split_tokens("Wait—what?Yes,no...Ann(Rome)--你好，世界"),
              ElementsAre("Wait", "—", "what", "?", "Yes", ",", "no", "...", "Ann", "(", "Rome", ")", "--", "你好",
                          "，", "世界"));
  EXPECT_THAT(split_tokens("well-known 3,000 e.g., (http://a.b/c?d,e)"),
              ElementsAre("well-known", "3,000", "e.g.", ",", "(", "http://a.b/c?d,e", ")"));
}

TEST(Prosody, MarksGoAfterTheirCharacterAndBeforePunctuation) {
  const std::u32string text = U"“你好#2，{ni3 hao3}2年！";
  const std::vector<ProsodyUnit> units = split_prosody_units(text);
  ASSERT_EQ(units.size(), 5);
  EXPECT_EQ(units[1].mark + units[1].punctuation, "#2,");
  EXPECT_FALSE(units[3].takes_mark);
  EXPECT_EQ(insert_marks(text, units, {no_break, "#3", "#1", no_break, "#4"}), "“你好#2，{ni3 hao3}#12年#4！");
  EXPECT_THROW(split_prosody_units(U"你#5"), TextError);
}

}  // namespace
}  // namespace sonant::test
