#include "data/sampler.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/random.h"

namespace sonant {
namespace {

std::vector<Index> varied_lengths(Index count) {
  Random random(1);
  std::vector<Index> lengths(count);
  for (Index& length : lengths) length = 100 + random.below(900);
  return lengths;
}

std::set<std::vector<Index>> batches_of(const BucketSampler& sampler, Index epoch) {
  std::set<std::vector<Index>> batches;
  const Index steps = sampler.steps_per_epoch();
  for (Index step = epoch * steps; step < (epoch + 1) * steps; ++step) batches.insert(sampler.items(step));
  return batches;
}

TEST(BucketSampler, AnEpochHasEveryItemOnceLongestFirst) {
  for (const Index count : {1, 31, 32, 33, 150}) {
    const std::vector<Index> lengths = varied_lengths(count);
    const BucketSampler sampler(lengths, 32, 0);
    std::vector<int> uses(count);
    for (const std::vector<Index>& batch : batches_of(sampler, 3)) {
      EXPECT_TRUE(std::ranges::is_sorted(batch, std::greater{}, [&](Index item) { return lengths[item]; }));
      for (const Index item : batch) ++uses[item];
    }
    EXPECT_THAT(uses, testing::Each(1));
    EXPECT_EQ(std::ssize(sampler.items(sampler.steps_per_epoch() - 1)), (count - 1) % 32 + 1);
  }
}

TEST(BucketSampler, ABatchDependsOnTheSeedAndStepAlone) {
  const BucketSampler used(varied_lengths(100), 8, 5);
  for (Index step = 60; step >= 0; --step)
    EXPECT_EQ(used.items(step), BucketSampler(varied_lengths(100), 8, 5).items(step));
  EXPECT_NE(used.items(0), BucketSampler(varied_lengths(100), 8, 6).items(0));
}

TEST(BucketSampler, NoBatchOfASmallCorpusComesBackInTheNextEpoch) {
  for (const Index count : {48, 64, 150}) {
    const BucketSampler sampler(varied_lengths(count), 32, 0);
    for (const std::vector<Index>& batch : batches_of(sampler, 0)) EXPECT_FALSE(batches_of(sampler, 1).contains(batch));
  }
}

TEST(BucketSampler, PadsLittle) {
  const std::vector<Index> lengths = varied_lengths(13100);
  double padded = 0, real = 0;
  for (const std::vector<Index>& batch : batches_of(BucketSampler(lengths, 32, 0), 0)) {
    for (const Index item : batch) {
      padded += lengths[batch.front()];
      real += lengths[item];
    }
  }
  EXPECT_LT(padded / real, 1.02);
}

TEST(BucketSampler, KnowsTheLongestBatchAndRefusesAnEmptyCorpus) {
  EXPECT_THAT(BucketSampler({3, 9, 1, 7}, 2, 0).longest_items(), testing::ElementsAre(1, 3));
  EXPECT_THAT(BucketSampler({3}, 2, 0).longest_items(), testing::ElementsAre(0));
  EXPECT_THROW(BucketSampler({}, 2, 0), Error);
}

TEST(BucketLength, AddsLittleAndHasFewSizes) {
  std::set<Index> sizes;
  for (Index length = 0; length <= 1000; ++length) {
    const Index size = bucket_length(length, 1000);
    EXPECT_GE(size, length);
    EXPECT_LE(size, std::min<Index>(1000, length + std::max<Index>(7, length / 8)));
    sizes.insert(size);
  }
  EXPECT_LE(sizes.size(), 41);
}

TEST(HeldOut, TakesItsShareByIdAndSeedAlone) {
  std::vector<std::string> ids;
  for (int item = 0; item < 10'000; ++item) ids.push_back("clip" + std::to_string(item));
  const std::vector<bool> first = choose_held_out(ids, 0, 0.1), second = choose_held_out(ids, 1, 0.1);
  int both = 0;
  for (std::size_t item = 0; item < ids.size(); ++item) both += first[item] && second[item];
  EXPECT_NEAR(std::ranges::count(first, true), 1000, 100);
  EXPECT_NEAR(both, 100, 40);
  EXPECT_EQ(choose_held_out({ids.begin() + 5000, ids.end()}, 0, 0.1), std::vector(first.begin() + 5000, first.end()));
}

TEST(HeldOut, LeavesNeitherSideOfASmallCorpusEmpty) {
  for (const double share : {1e-9, 1.0}) {
    EXPECT_EQ(std::ranges::count(choose_held_out({"a", "b"}, 0, share), true), 1);
  }
  EXPECT_EQ(choose_held_out({"a"}, 0, 1), std::vector{false});
}

}  // namespace
}  // namespace sonant
