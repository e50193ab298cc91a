#include "deepxi/enhancer.h"

#include <algorithm>

#include "support/audio_files.h"
#include "support/op_check.h"
#include "tiny_model.h"

namespace sonant::deepxi {
namespace {

SUITE_ON_EACH_DEVICE(Enhancers);

std::vector<float> in_pieces(Enhancer enhancer, std::span<const float> input, std::size_t size) {
  std::vector<float> output;
  for (std::size_t done = 0; done < input.size(); done += size) {
    const std::vector<float> piece =
        enhancer.process(input.subspan(done, std::min(size, input.size() - done)), done + size >= input.size());
    output.insert(output.end(), piece.begin(), piece.end());
  }
  return output;
}

Frames unit_gain(const Tensor& spectra, bool /*last*/) {
  if (!spectra) return {};
  return {spectra, Tensor::from(std::vector<float>(spectra.count() / 2, 1), {1, spectra.size(1), spectra.size(2)},
                                spectra.device())};
}

TEST_P(Enhancers, UnitGainReturnsTheInputAtAnyRateAndLength) {
  for (const auto& [window, hop] : {std::pair{512, 256}, {400, 160}, {64, 64}}) {
    const InvertibleStft transform(window, hop, GetParam());
    for (const Index rate : {1000, 8000, 16'000, 44'100, 192'000}) {
      for (const Index samples : {1, 255, 256, 257, 1601}) {
        const std::vector<float> input = test::noise_like(samples, 1);
        const std::vector<float> output = in_pieces({transform, 16'000, unit_gain, rate}, input, 100);
        ASSERT_LT(test::relative_error(output, input), 1e-5) << window << ", " << rate << " Hz, " << samples;
      }
    }
  }
}

TEST_P(Enhancers, PiecesGiveWhatTheWholeDoes) {
  const double tolerance = GetParam().precision == Precision::bf16 ? 1e-2 : 1e-5;
  for (const bool causal : {true, false}) {
    const TinyModel tiny(GetParam(), Target::mask, causal);
    for (const Index rate : {8000, 16'000, 44'100}) {
      const std::vector<float> input = test::speech_like(rate / 4, rate, 1);
      const std::vector<float> whole = in_pieces({tiny.model, rate, gain_for(tiny.model)}, input, input.size());
      EXPECT_GT(test::relative_error(whole, input), 0.1);
      for (const std::size_t size : {1, 33, 1000})
        EXPECT_LT(test::relative_error(in_pieces({tiny.model, rate, gain_for(tiny.model)}, input, size), whole),
                  tolerance)
            << rate << " Hz";
    }
  }
}

TEST_P(Enhancers, WindowsGiveWhatTheWholeDoes) {
  const TinyModel tiny(GetParam(), Target::mask, false);
  const Index full = Estimator::kept_frames + tiny.model.get_context_frames().value_or(0), bins = tiny.settings.bins();
  for (const Index frames : {full, full + 1, 2 * full + 100}) {
    const Tensor spectra = test::random_tensor({frames, bins, 2}, 1).to(GetParam());
    Estimator estimator(tiny.model);
    std::vector<float> found, passed;
    for (Index first = 0; first < frames; first += 700) {
      const Index count = std::min<Index>(700, frames - first);
      const Frames done = estimator.push(spectra.part(first * bins * 2, {1, count, bins, 2}), first + count == frames);
      if (!done.noisy) continue;
      std::ranges::copy(done.values.values(), std::back_inserter(found));
      std::ranges::copy(done.noisy.values(), std::back_inserter(passed));
    }
    EXPECT_TRUE(passed == spectra.values());
    const Tensor whole = tiny.model.estimate_snr(spectra.reshaped({1, frames, bins, 2}), nullptr);
    EXPECT_LT(test::relative_error(found, whole.values()), GetParam().precision == Precision::bf16 ? 1e-2 : 1e-6);
  }
}

}  // namespace
}  // namespace sonant::deepxi
