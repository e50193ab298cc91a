#include <algorithm>

#include "deepxi/network.h"
#include "ops/fixed_weights.h"
#include "support/op_check.h"

namespace sonant::deepxi {
namespace {

using namespace test;

constexpr Index bins = 17;

// A crop is 12 frames.
Settings small(NetworkKind kind) {
  Settings settings;
  settings.network = kind;
  settings.sample_rate = 1600;
  settings.crop_seconds = 0.11;
  settings.window = 32;
  settings.hop = settings.width = settings.bottleneck = settings.feed_forward = settings.positions = 16;
  settings.blocks = settings.heads = 2;
  return settings;
}

struct Built {
  Built(const Settings& settings, Device device) : network(make_network(Scope(parameters), settings)) {
    parameters.allocate(device);
    parameters.initialize(1);
  }
  std::vector<float> run(const Tensor& magnitudes, Index first, Index frames, NetworkState* state = nullptr) const {
    return (*network)(whole_sequence(magnitudes.part(first * bins, {1, frames, bins}).to(parameters.device())), state)
        .values.values();
  }

  Parameters parameters;
  std::unique_ptr<Network> network;
};

TEST(Networks, HaveThePublishedNumbersOfParameters) {
  const auto count = [](NetworkKind kind, Index width, bool causal) {
    Settings settings;
    settings.network = kind;
    settings.blocks = 5;
    settings.width = width;
    settings.causal = causal;
    Parameters parameters;
    make_network(Scope(parameters), settings);
    return parameters.weight_count();
  };
  EXPECT_EQ(count(NetworkKind::mhanet, 256, true), 4'600'321);
  EXPECT_EQ(count(NetworkKind::reslstm, 512, true), 10'760'449);
  EXPECT_EQ(count(NetworkKind::reslstm, 512, false), 21'256'449);
}

SUITE_ON_EACH_DEVICE(EveryNetwork);

TEST_P(EveryNetwork, AStreamEqualsTheWholeFarBeyondThePositionTable) {
  const Tensor magnitudes = random_tensor({100, bins}, 1, 0, 1);
  for (const NetworkKind kind : {NetworkKind::resnet, NetworkKind::mhanet, NetworkKind::reslstm}) {
    const Built built(small(kind), GetParam());
    const std::vector<float> whole = built.run(magnitudes, 0, 100);
    const FixedWeights fixed;
    for (const Index piece : {1, 25}) {
      NetworkState state;
      std::vector<float> joined;
      for (Index first = 0; first < 100; first += piece)
        std::ranges::copy(built.run(magnitudes, first, piece, &state), std::back_inserter(joined));
      EXPECT_LT(relative_error(joined, whole), GetParam().precision == Precision::bf16 ? 1e-2 : 1e-5)
          << static_cast<int>(kind);
    }
  }
}

TEST(MhaNet, EachLaterSegmentIsACropThatStartsHalfwayThroughTheOneBefore) {
  const Tensor magnitudes = random_tensor({30, bins}, 1, 0, 1);
  const Built built(small(NetworkKind::mhanet), cpu);
  const std::vector<float> whole = built.run(magnitudes, 0, 30), crop = built.run(magnitudes, 12, 12);
  EXPECT_LT(
      relative_error({whole.begin() + 18 * bins, whole.begin() + 24 * bins}, {crop.begin() + 6 * bins, crop.end()}),
      1e-5);
}

}  // namespace
}  // namespace sonant::deepxi
