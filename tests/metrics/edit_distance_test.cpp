#include "metrics/edit_distance.h"

#include <gtest/gtest.h>

namespace sonant {
namespace {

using Words = std::vector<std::string>;

// Matches, substitutions, deletions and insertions, of single letters.
std::vector<Index> counts_of(const std::string& reference, const std::string& hypothesis) {
  Words said, heard;
  for (const char letter : reference) said.emplace_back(1, letter);
  for (const char letter : hypothesis) heard.emplace_back(1, letter);
  const EditCounts counts = EditCounts::of(align_edits(said, heard));
  return {counts.matches, counts.substitutions, counts.deletions, counts.insertions};
}

TEST(EditDistance, CountsEachKindOfError) {
  EXPECT_EQ(counts_of("kitten", "sitting"), (std::vector<Index>{4, 2, 0, 1}));
  EXPECT_EQ(counts_of("saturday", "sunday"), (std::vector<Index>{5, 1, 2, 0}));
  EXPECT_EQ(counts_of("abc", ""), (std::vector<Index>{0, 0, 3, 0}));
  EXPECT_EQ(counts_of("", "ab"), (std::vector<Index>{0, 0, 0, 2}));
  EXPECT_EQ(counts_of("", ""), (std::vector<Index>{0, 0, 0, 0}));
}

TEST(EditDistance, PrefersAMatchButNeverAtTheCostOfAnError) {
  EXPECT_EQ(counts_of("ab", "bc"), (std::vector<Index>{1, 0, 1, 1}));
  EXPECT_EQ(counts_of("abc", "cde"), (std::vector<Index>{0, 3, 0, 0}));
}

TEST(EditDistance, RatesAreOverAllTheReferences) {
  EditCounts total{1, 1, 0, 0};
  total += {5, 0, 1, 2};
  EXPECT_DOUBLE_EQ(total.rate_of(total.errors()), 0.5);
}

TEST(EditDistance, LinesUpTheWords) {
  EXPECT_EQ(alignment_lines(Words{"go", "to", "b", "ten", "now"}, Words{"go", "b", "twenty", "now", "oh"},
                            [](std::string_view word) { return std::ssize(word); }),
            (Words{"go to b ten    now **", "go ** b twenty now oh", "   D    S          I"}));
}

}  // namespace
}  // namespace sonant
