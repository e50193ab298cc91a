#include <gmock/gmock.h>

#include "core/error.h"
#include "core/tape.h"
#include "nn/layers.h"

namespace sonant {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

struct TwoLayers {
  Parameters parameters;
  Linear first{Scope(parameters) / "blocks" / 1, 3, 2};
  const Tensor& mean = Scope(parameters).buffer("mean", {2}, 7);
  Linear second{Scope(parameters) / "blocks" / 10, 2, 5};
};

TEST(Parameters, FirstValuesDependOnTheSeedAndTheNameAlone) {
  TwoLayers model;
  model.parameters.allocate(cpu);
  model.parameters.initialize(4);
  Parameters alone;
  const Linear second(Scope(alone) / "blocks" / 10, 2, 5);
  alone.allocate(cpu);
  alone.initialize(4);
  EXPECT_EQ(second.weight.values(), model.second.weight.values());
  alone.initialize(5);
  EXPECT_NE(second.weight.values(), model.second.weight.values());
  EXPECT_THAT(model.mean.values(), testing::Each(7));
  EXPECT_EQ(model.parameters.weight_count(), 8 + 15);
}

TEST(Parameters, FreezingGoesByWholePartsOfAName) {
  TwoLayers model;
  model.parameters.allocate(cpu);
  EXPECT_EQ(model.parameters.freeze({"blocks.1", "*.bias"}), 8 + 5);
  model.parameters.track_gradients("");
  EXPECT_FALSE(Gradient(model.first.weight) || Gradient(model.second.bias) || Gradient(model.mean));
  EXPECT_TRUE(Gradient(model.second.weight));
  model.parameters.track_gradients("elsewhere.");
  EXPECT_FALSE(Gradient(model.second.weight));
}

TEST(Parameters, FreezingNothingOrEverythingIsRefused) {
  EXPECT_THAT([] { TwoLayers().parameters.freeze({"block"}); },
              ThrowsMessage<UsageError>(HasSubstr("start with blocks")));
  EXPECT_THAT([] { TwoLayers().parameters.freeze({"*"}); }, ThrowsMessage<UsageError>(HasSubstr("every weight")));
}

}  // namespace
}  // namespace sonant
