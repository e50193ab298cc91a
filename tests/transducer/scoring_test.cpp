#include "transducer/scoring.h"

#include <gmock/gmock.h>

#include "text/unicode_properties.h"

namespace sonant::transducer {
namespace {

using testing::ElementsAre;

TEST(ScoredWords, AreCharactersInScriptsWithoutSpaces) {
  EXPECT_THAT(split_scored_words(U"我在 tv 上a b"), ElementsAre("我", "在", "tv", "上", "a", "b"));
  EXPECT_THAT(split_scored_words(U"コーヒーを"), ElementsAre("コ", "ー", "ヒ", "ー", "を"));
  for (const std::u32string_view text : {U"น้ำแข็ง", U"ສະບາຍດີ", U"សួស្តី", U"မင်္ဂလာ", U"བོདསྐད"})
    EXPECT_EQ(split_scored_words(text).size(), text.size());
}

TEST(ScoredWords, AreWordsInScriptsWithSpaces) {
  EXPECT_THAT(split_scored_words(U"안녕 하세요 नमस्ते привет o'neil"),
              ElementsAre("안녕", "하세요", "नमस्ते", "привет", "o'neil"));
}

TEST(ScoredWords, AreAlignedByTerminalColumns) {
  EXPECT_EQ(compute_display_width("ねこa"), 5);
  EXPECT_EQ(compute_display_width("น้"), 1);
}

}  // namespace
}  // namespace sonant::transducer
