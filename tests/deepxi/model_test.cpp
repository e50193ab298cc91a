#include "core/tape.h"
#include "support/audio_files.h"
#include "support/op_check.h"
#include "tiny_model.h"

namespace sonant::deepxi {
namespace {

SUITE_ON_EACH_DEVICE(Models);

// The loss, then the gradient of every weight. Each row's padding holds `filling`.
std::vector<std::vector<float>> loss_and_gradient(TinyModel& tiny, const std::vector<std::vector<Ingredients>>& batches,
                                                  Index padding, float filling) {
  tiny.parameters.track_gradients("");
  tiny.parameters.gradients().clear();
  float total = 0;
  for (const std::vector<Ingredients>& rows : batches) {
    const Index samples = std::ssize(rows[0].speech) + padding;
    Batch batch = collate(rows, samples, tiny.settings);
    for (Index row = 0; row < std::ssize(rows); ++row) {
      for (Index i = std::ssize(rows[row].speech); i < samples; ++i)
        batch.tensors[0].data()[row * samples + i] = batch.tensors[1].data()[row * samples + i] = filling;
    }
    for (Tensor& tensor : batch.tensors) tensor = tensor.to(tiny.model.device());
    Tape tape;
    const Tensor loss = tiny.model.loss(MixtureTensors(batch.tensors));
    Gradient(loss).adopt(Tensor::from(std::vector{1.0F}, tiny.model.device()));
    tape.backward();
    total += loss.values()[0];
  }
  return {{total}, tiny.parameters.gradients().values()};
}

TEST(ResNet, HasThePublishedSize) {
  for (const bool causal : {true, false}) {
    Parameters parameters;
    const Settings settings{.causal = causal};
    const Model model(parameters, settings);
    EXPECT_EQ(parameters.weight_count(), 1'949'953);
  }
}

TEST_P(Models, PaddingChangesNeitherLossNorGradient) {
  const std::vector<float> speech = test::speech_like(1000, 16'000, 1), noise = test::noise_like(700, 2);
  const Ingredients longer{speech, {noise, 5}, 3}, shorter{std::span(speech).last(97), {noise}, -4};
  const double tolerance = GetParam().precision == Precision::bf16 ? 1e-2 : 1e-4;
  for (const Target target : {Target::xi, Target::mask}) {
    for (const bool causal : {true, false}) {
      TinyModel tiny(GetParam(), target, causal);
      const auto alone = loss_and_gradient(tiny, {{longer}, {shorter}}, 0, 0);
      const auto padded = loss_and_gradient(tiny, {{longer, shorter}}, 333, 50);
      EXPECT_LT(test::relative_error(padded[0], alone[0]), tolerance);
      EXPECT_LT(test::relative_error(padded[1], alone[1]), tolerance);
    }
  }
}

TEST_P(Models, OnlyANonCausalOneLooksAhead) {
  constexpr Index frames = 30, unchanged = 20;
  for (const bool causal : {true, false}) {
    const TinyModel tiny(GetParam(), Target::xi, causal);
    const Index bins = tiny.settings.bins();
    const Tensor spectra = test::random_tensor({1, frames, bins, 2}, 1);
    const auto first_gains = [&] {
      return tiny.model.estimate_snr(spectra.to(GetParam()), nullptr).part(0, {unchanged, bins}).values();
    };
    const std::vector<float> before = first_gains();
    spectra.part(unchanged * bins * 2, {frames - unchanged, bins, 2}).clear();
    EXPECT_EQ(first_gains() == before, causal);
  }
}

}  // namespace
}  // namespace sonant::deepxi
