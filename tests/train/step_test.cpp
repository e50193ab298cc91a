#include "train/step.h"

#include "toy_recipe.h"

namespace sonant::test {
namespace {

SUITE_ON_EACH_DEVICE(Steps);

struct Toy {
  explicit Toy(Device device) : recipe(device) {}

  StepResult take(const std::vector<Index>& items) {
    const Step step = runner.stage(make_step(recipe, 0, items));
    runner.start(step);
    return runner.finish();
  }
  std::vector<float> weights() const { return recipe.parameters.weights().values(); }
  float passes() const { return recipe.passes.values()[0]; }

  ToyRecipe recipe;
  StepRunner runner{recipe};
};

void expect_close(const StepResult& found, const StepResult& expected, double tolerance) {
  ASSERT_TRUE(found.is_finite);
  EXPECT_NEAR(found.gradient_norm / expected.gradient_norm, 1, tolerance);
  for (const auto& [name, loss] : expected.losses)
    EXPECT_NEAR(find_metric(found.losses, name).value() / loss, 1, tolerance) << name;
}

TEST(Phases, EachTrainsItsOwnWeightsAfterTheOneBefore) {
  Toy toy(cpu);
  ToyRecipe plain(cpu);
  const std::vector<Index> items{4, 2};
  const Batch batch = plain.make_batch({items, 0, Random(0)});
  const StepResult result = toy.take(items);

  // Adam's first update moves each weight by the learning rate, against the sign of its gradient.
  double total = 0, norm = 0;
  std::size_t place = 0;
  for (const Phase& phase : plain.phases()) {
    plain.parameters.track_gradients(phase.prefix);
    Tape tape;
    const std::vector<Tensor> sums = phase.sums({batch.tensors});
    for (std::size_t term = 0; term < sums.size(); ++term) {
      const double count = batch.counts[place++], mean = sums[term].values()[0] / count;
      EXPECT_NEAR(find_metric(result.losses, phase.terms[term].name).value(), mean, 1e-5);
      total += phase.terms[term].weight * mean;
      Gradient(sums[term]).sink().put(0, static_cast<float>(phase.terms[term].weight / count));
    }
    tape.backward();
    const std::vector<float> gradients = plain.parameters.gradients().values();
    for (std::size_t i = 0; i < gradients.size(); ++i) {
      norm = std::hypot(norm, gradients[i]);
      if (gradients[i] != 0) plain.parameters.weights().data()[i] -= std::copysign(0.05F, gradients[i]);
    }
    plain.parameters.gradients().clear();
  }
  EXPECT_NEAR(find_metric(result.losses, "loss").value(), total, 1e-4);
  EXPECT_NEAR(result.gradient_norm, norm, 1e-4);
  EXPECT_LT(relative_error(toy.weights(), plain.parameters.weights().values()), 1e-4);
}

TEST_P(Steps, ReplayedOnesMatchTheCpusAsShapesChange) {
  Toy toy(GetParam()), eager(cpu);
  const double tolerance = GetParam().precision == Precision::bf16 ? 3e-2 : 1e-4;
  // Shapes come back with other values and lengths, before and after the inputs outgrow their buffers.
  const std::vector<std::vector<Index>> batches{{3, 1}, {3, 2}, {0},          {2, 3}, {9, 4, 1, 0}, {3, 0},
                                                {0},    {1, 3}, {9, 8, 7, 6}, {0},    {5, 9, 2, 3}, {3, 2}};
  for (const std::vector<Index>& items : batches) expect_close(toy.take(items), eager.take(items), tolerance);
  EXPECT_LT(relative_error(toy.weights(), eager.weights()), tolerance);
  EXPECT_EQ(toy.passes(), batches.size());
}

TEST_P(Steps, AccumulationGivesTheSameGradient) {
  Toy whole(GetParam()), halves(GetParam());
  halves.recipe.train.accumulate = 2;
  const double tolerance = GetParam().precision == Precision::bf16 ? 1e-2 : 1e-5;
  for (const std::vector<Index>& items : {std::vector<Index>{9, 5, 2, 0}, {7, 3, 1}, {9, 6, 2, 1}, {9, 4, 2, 0}})
    expect_close(halves.take(items), whole.take(items), tolerance);
  EXPECT_LT(relative_error(halves.weights(), whole.weights()), tolerance);
  EXPECT_EQ(halves.passes(), 2 * whole.passes());
}

TEST_P(Steps, OneThatIsNotFiniteLeavesNoTrace) {
  Toy toy(GetParam()), untouched(GetParam());
  toy.recipe.spoilt_items = {1};
  for (int round = 1; round <= 3; ++round) {
    EXPECT_TRUE(toy.take({3, 2}).is_finite);
    untouched.take({3, 2});
    EXPECT_FALSE(toy.take({3, 1}).is_finite);
    EXPECT_EQ(toy.passes(), round);
    EXPECT_EQ(toy.weights(), untouched.weights());
  }
}

TEST_P(Steps, TheTrialBatchChangesNoState) {
  Toy toy(GetParam()), untried(GetParam());
  toy.runner.try_out(make_step(toy.recipe, 0, std::vector<Index>{9, 8}));
  EXPECT_EQ(toy.passes(), 0);
  EXPECT_EQ(toy.take({3, 2}).gradient_norm, untried.take({3, 2}).gradient_norm);
  EXPECT_EQ(toy.weights(), untried.weights());
}

}  // namespace
}  // namespace sonant::test
