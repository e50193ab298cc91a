#include "tagger/tokenizer.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <ranges>

namespace sonant::tagger {
namespace {

// Learns from five sentences of the tokens between the bars of `corpus`, and splits `line` with a restored copy.
std::string split_after_learning(std::string_view corpus, std::string_view line) {
  const TaggedSentence sentence{.words = split_at(corpus, '|') | std::ranges::to<std::vector<std::string>>()};
  Tokenizer learned, restored;
  learned.learn(std::vector(5, sentence));
  Tables tables;
  learned.store(tables);
  restored.restore(tables);
  return fmt::to_string(fmt::join(restored.split_line(line), "|"));
}

TEST(Tokenizer, SplitsEnglishContractionsOnlyIfTheCorpusDoes) {
  const std::string line = "They’ll say O'Neil's cat CAN'T, shouldn't've.";
  EXPECT_EQ(split_after_learning("we|do|n't|know", line), "They|’ll|say|O'Neil|'s|cat|CA|N'T|,|should|n't|'ve|.");
  EXPECT_EQ(split_after_learning("we|don't|know", line), "They’ll|say|O'Neil's|cat|CAN'T|,|shouldn't've|.");
  EXPECT_EQ(split_after_learning("Eve|'s|cat|won't|go", "Al's don't"), "Al|'s|don't");
  EXPECT_EQ(split_after_learning("we|do|n't|know", "Eve 's do n't"), "Eve|'s|do|n't");
}

TEST(Tokenizer, SplitsTheProcliticsOfTheCorpus) {
  EXPECT_EQ(split_after_learning("l'|eau|d'|aujourd'hui", "L’air d'aujourd'hui"), "L’|air|d'|aujourd'hui");
}

TEST(Tokenizer, SplitsCharactersIfTheCorpusDoes) {
  EXPECT_EQ(split_after_learning("北|京|好", "上海 好。"), "上|海|好|。");
  EXPECT_EQ(split_after_learning("서|울| |가", "부산  가"), "부|산| |가");
}

}  // namespace
}  // namespace sonant::tagger
