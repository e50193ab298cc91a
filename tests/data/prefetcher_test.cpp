#include "data/prefetcher.h"

#include <gtest/gtest.h>

#include <atomic>
#include <memory>

namespace sonant {
namespace {

TEST(Prefetcher, GivesResultsInOrderUpToTheEnd) {
  Prefetcher<std::unique_ptr<Index>> prefetcher([](Index index) { return std::make_unique<Index>(index); }, 5, 200, 3,
                                                4);
  for (Index index = 5; index < 200; ++index) ASSERT_EQ(*prefetcher.next(), index);
  EXPECT_THROW(prefetcher.next(), Error);
}

TEST(Prefetcher, RethrowsInTurn) {
  Prefetcher<Index> prefetcher([](Index index) { return index == 1 ? throw DataError("one") : index; }, 0, 3, 2, 3);
  EXPECT_EQ(prefetcher.next(), 0);
  EXPECT_THROW(prefetcher.next(), DataError);
  EXPECT_EQ(prefetcher.next(), 2);
}

TEST(Prefetcher, StaysWithinItsDepthAndStopsEarly) {
  std::atomic<int> calls = 0;
  {
    Prefetcher<int> prefetcher([&](Index) { return ++calls, thread_count(); }, 0, 1000, 4, 2);
    EXPECT_EQ(prefetcher.next(), 1);
    while (calls < 3) std::this_thread::yield();
  }
  EXPECT_EQ(calls, 3);
}

}  // namespace
}  // namespace sonant
