#include <unistd.h>

#include <csignal>

#include "support/mpirun.h"
#include "toy_recipe.h"
#include "train/cards.h"
#include "train/job.h"
#include "train/shares.h"
#include "train/step.h"

namespace sonant::test {
namespace {

using Cuts = std::vector<Index>;

TEST(Shares, AreEqualUnlessLengthsDifferMuch) {
  EXPECT_EQ(cut_into_shares(Cuts{100, 99, 97, 96, 95, 94, 93}, 3), (Cuts{0, 3, 5, 7}));
  EXPECT_EQ(cut_into_shares(Cuts{100, 60, 30, 20, 20, 10}, 2), (Cuts{0, 2, 6}));
  EXPECT_EQ(cut_into_shares(Cuts{100, 20, 20, 20, 20, 10}, 2), (Cuts{0, 1, 6}));
  EXPECT_EQ(cut_into_shares(Cuts{7, 3}, 4), (Cuts{0, 1, 2, 2, 2}));
  EXPECT_EQ(cut_into_shares(Cuts{9, 5, 1}, 1), (Cuts{0, 3}));
  EXPECT_EQ(cut_into_shares(Cuts{0, 0}, 2), (Cuts{0, 1, 2}));
}

TEST(Cores, AreSharedAmongTheProcessesThatMayUseThem) {
  const std::vector<int> first{0, 1, 2, 3, 4, 5}, second{6, 7, 8, 9, 10, 11};
  EXPECT_EQ(fair_thread_count({first, first, first, second}, 1), 2);
  EXPECT_EQ(fair_thread_count({first, first, first, second}, 3), 6);
  EXPECT_EQ(fair_thread_count({{0}, {0}}, 0), 1);
}

// The second of two processes on a machine, the first of which has taken card "a".
struct SecondProcess : Cluster {
  SecondProcess() {
    rank = local_rank = 1;
    size = local_size = 2;
  }
  std::vector<std::string> gather(const std::string& own) override { return {"a", own}; }
};

std::string card_for(const std::string& request, const std::vector<std::string>& visible) try {
  SecondProcess cluster;
  return choose_own_card(cluster, request, visible);
} catch (const UsageError& refusal) {
  return refusal.what();
}

TEST(Cards, EachProcessHasItsOwn) {
  EXPECT_EQ(card_for("auto", {"a", "b", "c"}), "cuda:1");
  EXPECT_EQ(card_for("cuda", {"b"}), "cuda:0");
  EXPECT_EQ(card_for("auto", {}), "auto");
  EXPECT_TRUE(card_for("auto", {"a"}).starts_with("this machine has 2 processes, but they see 1 card;"));
  EXPECT_TRUE(card_for("cuda:0", {"a", "b"}).starts_with("--device cuda:0 is also the card of process 0"));
}

TEST(MaxTime, TakesSecondsOrUnits) {
  const auto seconds = [](const char* text) { return TrainSettings{.max_time = text}.max_seconds(); };
  EXPECT_EQ(seconds(""), INFINITY);
  EXPECT_EQ(seconds("600"), 600);
  EXPECT_EQ(seconds("1.5h"), 5400);
  EXPECT_EQ(seconds("1d3h50m2s"), 100'202);
  for (const char* wrong : {"4:00", "h", "3h50", "-1h", "soon"}) EXPECT_EQ(seconds(wrong), 0) << wrong;
}

SUITE_ON_EACH_DEVICE(Exchanges);

constexpr Index small_bucket = Parameters::alignment;

// On a card this is NCCL with one rank.
TEST_P(Exchanges, BucketsAreReleasedWhileTheBackwardPassGoesOn) {
  ToyRecipe toy(GetParam()), plain(GetParam());
  // Notes whether the first layer, which is the last to be reached, has its gradient yet.
  struct Observer : Cluster {
    void sum(std::span<float> /*values*/) override {
      if (gradient != nullptr) was_whole.push_back(*gradient != 0);
    }
    const float* gradient = nullptr;
    std::vector<bool> was_whole;
  } observer;
  Exchange exchange(observer, toy.parameters, small_bucket);
  const std::vector<Tensor> buckets = exchange.buckets_of(toy.parameters.gradients());
  observer.gradient = toy.parameters.gradients().data();
  plain.parameters.gradients();
  StepInput input{toy.make_batch({std::vector<Index>{4, 2}, 0, Random(0)}).tensors};
  for (Tensor& tensor : input.tensors) tensor = tensor.to(GetParam());
  const Tensor one = Tensor::from(std::vector{1.0F}, GetParam()), losses = one.clone();
  const auto pass = [&](ToyRecipe& recipe, const std::function<void(Tape&)>& backward) {
    recipe.parameters.gradients().clear();
    recipe.parameters.track_gradients("");
    Tape tape;
    Gradient(recipe.phases()[1].sums(input)[0]).adopt(one);
    backward(tape);
  };
  pass(plain, &Tape::backward);

  StepGraphs graphs(GetParam());
  for (int round = 0; round < 3; ++round) {
    observer.was_whole.clear();
    graphs.run({0}, [&] { pass(toy, [&](Tape& tape) { exchange.backward(tape, buckets, {0}); }); });
    exchange.finish(buckets, losses);
    EXPECT_EQ(toy.parameters.gradients().values(), plain.parameters.gradients().values());
    if (GetParam().is_cuda()) continue;
    const bool is_late = round == 0 || GetParam().is_cpu();
    EXPECT_EQ(observer.was_whole, (std::vector<bool>{is_late, is_late, true, true, true, true})) << round;
  }
}

// Both phases, with shapes that differ between the processes, so that one replays while the other captures.
void compare_with_one_process(Cluster& cluster, Device device) {
  ToyRecipe shared(device), whole(device);
  shared.train.accumulate = 2;
  shared.train.batch_size = whole.train.batch_size = 5;
  shared.spoilt_items = whole.spoilt_items = {6};
  StepRunner together(shared, cluster, small_bucket), alone(whole);
  const auto take = [](StepRunner& runner, const Step& made) {
    const Step step = runner.stage(made);
    runner.start(step);
    return runner.finish();
  };
  const std::vector<Cuts> batches{{3, 1}, {3, 2}, {3}, {3, 0}, {9, 8, 4, 2, 1}, {7, 6}, {3, 2}, {3}, {3, 2}, {3, 1}};
  for (const Cuts& items : batches) {
    const Index size = std::ssize(items), cut = divide_up(size, 2);
    const Share share = cluster.is_first() ? Share{0, cut, 2} : Share{cut, size, 2};
    const StepResult found = take(together, make_step(shared, 0, items, share)),
                     expected = take(alone, make_step(whole, 0, items));
    EXPECT_EQ(found.is_finite, expected.is_finite);
    EXPECT_EQ(together.mend_drift(), std::nullopt);
    if (!expected.is_finite) continue;
    EXPECT_NEAR(found.losses[0].second / expected.losses[0].second, 1, 1e-5);
    EXPECT_NEAR(found.gradient_norm / expected.gradient_norm, 1, 1e-5);
  }
  EXPECT_LT(relative_error(shared.parameters.weights().values(), whole.parameters.weights().values()), 1e-5);

  if (!cluster.is_first()) shared.passes.clear();
  EXPECT_EQ(together.mend_drift(), 1);
  EXPECT_EQ(shared.passes.values()[0], 10);
}

// It starts itself again under mpirun.
TEST(TwoProcesses, TakeTheStepsOfOnePlainlyAndReplayed) {
  SKIP_WITHOUT_MPI();
  if (std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr) {
    run_together([](Cluster& cluster) {
      for (const Device device : {cpu, Device{DeviceKind::rehearsal}}) compare_with_one_process(cluster, device);
      return ExitStatus::done;
    });
    return;
  }
  const TemporaryFolder folder;
  const std::string self = fs::read_symlink("/proc/self/exe");
  const Outcome outcome =
      Program({}, folder.path(),
              under_mpirun(2, folder.path(), "exec '" + self + "' --gtest_color=no --gtest_filter='TwoProcesses.*'"))
          .finish();
  EXPECT_TRUE(outcome.is(0)) << outcome.output;
  EXPECT_NE(outcome.output.find("[  PASSED  ] 1 test"), std::string::npos);
}

}  // namespace
}  // namespace sonant::test
