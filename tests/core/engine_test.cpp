#include <gmock/gmock.h>

#include <atomic>

#include "core/memory_pool.h"
#include "core/step_graphs.h"
#include "core/tape.h"
#include "core/threads.h"
#include "support/op_check.h"

namespace sonant {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Device rehearsal{DeviceKind::rehearsal};

SUITE_ON_EACH_DEVICE(Tensors);

TEST_P(Tensors, PartsShareMemoryAndCopiesDoNot) {
  const Tensor whole = Tensor::from(std::vector<float>{1, 2, 3, 4, 5, 6}, {3, 2}, GetParam());
  const Tensor copy = whole.clone();
  whole.slice(1, 2).clear();
  EXPECT_THAT(whole.values(), ElementsAre(1, 2, 0, 0, 5, 6));
  EXPECT_THAT(copy.to(cpu).part(1, {3}).values(), ElementsAre(2, 3, 4));
}

TEST_P(Tensors, ARepeatedStepSeesNewInputsAndIsRecordedOnce) {
  const Tensor input = Tensor::empty({1}, GetParam()), output = empty_like(input);
  StepGraphs graphs(GetParam());
  int calls = 0;
  for (const float value : {1, 2, 3, 4}) {
    input.upload<float>(std::vector{value});
    graphs.run({7}, [&] {
      ++calls;
      output.copy_from(input.clone());
    });
    EXPECT_THAT(output.values(), ElementsAre(value));
  }
  EXPECT_EQ(calls, GetParam().is_cpu() ? 4 : 2);
}

TEST(StepGraphs, RunsNewKeysEagerlyOnceTheNodeLimitIsReached) {
  const Tensor input = Tensor::empty({1}, rehearsal), output = empty_like(input);
  StepGraphs graphs(rehearsal, 2);
  std::vector<int> call_counts(3);
  for (const float value : {1, 2, 3, 4}) {
    for (const Index key : {0, 1, 2}) {
      input.upload<float>(std::vector{value + 10 * key});
      graphs.run({key}, [&] {
        ++call_counts[key];
        output.copy_from(input);
      });
      EXPECT_THAT(output.values(), ElementsAre(value + 10 * key));
    }
  }
  EXPECT_THAT(call_counts, ElementsAre(2, 2, 4));
}

TEST(Tensor, ErrorsNameTheShapes) {
  const Tensor tensor = Tensor::zeros({3, 2}, cpu);
  EXPECT_THAT([&] { tensor.reshaped({4, 2}); }, ThrowsMessage<Error>(HasSubstr("[3, 2] and [4, 2]")));
  EXPECT_THAT([&] { tensor.slice(2, 4); }, ThrowsMessage<Error>(HasSubstr("does not fit in [3, 2]")));
  EXPECT_THROW(tensor.data<Index>(), std::logic_error);
}

TEST(Rehearsal, FreshMemoryIsNaN) {
  EXPECT_THAT(Tensor::empty({3}, rehearsal).values(), testing::Each(testing::IsNan()));
}

TEST(Rehearsal, AHostReadInsideACapturedStepThrows) {
  const Tensor tensor = Tensor::zeros({1}, rehearsal);
  EXPECT_THROW(backend(rehearsal).capture([&] { tensor.values(); }), std::logic_error);
  EXPECT_THAT(tensor.values(), ElementsAre(0));
}

TEST(Rehearsal, ATensorThatOutlivesItsStepIsCaught) {
  StepGraphs graphs(rehearsal);
  Tensor kept;
  graphs.run({1}, [&] { kept = Tensor::zeros({1}, rehearsal); });
  EXPECT_THROW(graphs.run({2}, [] {}), std::logic_error);
}

TEST(MemoryPool, FreedNeighboursServeALargerRequest) {
  const ScratchScope scratch;
  std::shared_ptr<char> first = allocate(rehearsal, 1000), second = allocate(rehearsal, 1000);
  const std::shared_ptr<char> fence = allocate(rehearsal, 1);
  const char* address = first.get();
  first.reset();
  second.reset();
  EXPECT_EQ(allocate(rehearsal, 2048).get(), address);
  EXPECT_EQ(scratch_bytes_in_use(rehearsal), 256);
}

TEST(MemoryPool, AnImpossibleRequestIsOutOfMemory) { EXPECT_THROW(allocate(cpu, Index{1} << 60), OutOfMemory); }

TEST(Tape, AGradientThatTwoTensorsAdoptedIsCopiedBeforeItChanges) {
  Tensor a = Tensor::zeros({1}, cpu), b = a.clone();
  const Gradient da = Gradient::attach(a), db = Gradient::attach(b);
  const Tensor shared = Tensor::from(std::vector<float>{1}, cpu);
  ASSERT_TRUE(da.adopt(shared) && db.adopt(shared));
  da.sink().put(0, 2);
  EXPECT_THAT(da.take().values(), ElementsAre(3));
  EXPECT_THAT(db.take().values(), ElementsAre(1));
}

TEST(Tape, NothingIsTrackedWithoutOne) {
  Tensor weight = Tensor::zeros({1}, cpu);
  Gradient::attach(weight);
  EXPECT_FALSE(tracked(weight));
  const Tape tape;
  EXPECT_TRUE(tracked(Tensor(), weight));
  EXPECT_FALSE(tracked(weight.detached()));
}

TEST(Threads, RangesCoverEverythingOnceAndTheLowestFailureIsRethrown) {
  std::atomic<Index> total = 0;
  parallel_ranges(1001, 10, [&](Index begin, Index end) { total += (end * (end - 1) - begin * (begin - 1)) / 2; });
  EXPECT_EQ(total, 500'500);
  const auto fail_from_five = [](Index item) {
    if (item >= 5) throw Error(std::to_string(item));
  };
  EXPECT_THAT([&] { parallel_items(100, fail_from_five); }, ThrowsMessage<Error>(testing::StrEq("5")));
}

}  // namespace
}  // namespace sonant
