#include "ops/stft.h"

#include <complex>
#include <numbers>

#include "support/op_check.h"

namespace sonant::test {
namespace {

using Tensors = std::vector<Tensor>;

SUITE_ON_EACH_DEVICE(Stft);

TEST_P(Stft, FollowsTheDefinitionOfTheTransform) {
  constexpr Index samples = 700, frames = 37, hop = 20, lead = 9;
  const std::vector<Index> lengths{samples, 123, 0};
  const Tensor signals = random_tensor({3, samples}, 1);
  for (const Index size : {4, 8, 16, 64, 512, 1024}) {
    const Tensor window = random_tensor({size - 1}, 2);
    std::vector<float> expected;
    for (Index cell = 0, bins = size / 2 + 1; cell < 3 * frames * bins; ++cell) {
      const Index item = cell / bins / frames, start = cell / bins % frames * hop - lead;
      std::complex<double> sum;
      for (Index i = std::max<Index>(-start, 0); i < size - 1 && start + i < lengths[item]; ++i) {
        const double angle = -2 * std::numbers::pi * static_cast<double>(cell % bins * i) / static_cast<double>(size);
        sum +=
            std::polar(1.0, angle) * static_cast<double>(signals.data()[item * samples + start + i] * window.data()[i]);
      }
      expected.insert(expected.end(), {static_cast<float>(sum.real()), static_cast<float>(sum.imag())});
    }
    const Device device = GetParam();
    const Tensor spectra = stft({signals.to(device), make_lengths(lengths, samples, device)},
                                {window.to(device), size, hop, lead}, frames);
    EXPECT_LT(relative_error(spectra.values(), expected), 1e-6) << size;
  }
}

TEST_P(Stft, PassesItsGradientThroughEitherKindOfEdge) {
  for (const SignalEdges edges : {SignalEdges::zeros, SignalEdges::reflected}) {
    for (const std::vector<Index>& lengths : {std::vector<Index>{300, 256, 257}, {9, 3, 2, 1, 0}}) {
      const Index samples = lengths[0];
      check_op({{random_tensor({std::ssize(lengths), samples}, 1), random_tensor({28}, 2),
                 make_lengths(lengths, samples, cpu)},
                [=](const Tensors& t) {
                  const Tensor spectra = stft({t[0], t[2]}, {t[1], 32, 7, 14, edges}, samples / 7 + 1);
                  return Tensors{spectra, magnitude(spectra, 0.1F)};
                },
                1},
               GetParam());
    }
  }
}

TEST_P(Stft, ReflectsAsOftenAsAShortSignalNeeds) {
  const Device device = GetParam();
  const auto spectrum = [&](const std::vector<float>& signal, Index lead, SignalEdges edges) {
    return stft(whole_sequence(Tensor::from(signal, {1, std::ssize(signal)}, device)),
                {random_tensor({13}, 1).to(device), 16, 4, lead, edges}, 1)
        .values();
  };
  EXPECT_EQ(spectrum({1, 2, 3}, 6, SignalEdges::reflected),
            spectrum({3, 2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3}, 0, SignalEdges::zeros));
  EXPECT_EQ(spectrum({5}, 6, SignalEdges::reflected), spectrum(std::vector<float>(13, 5), 0, SignalEdges::zeros));
}

TEST_P(Stft, OverlapAddUndoesItWithAWindowThatSumsToOne) {
  constexpr Index size = 128, hop = 32, samples = 20 * hop;
  const Device device = GetParam();
  const Tensor signal = random_tensor({1, samples}, 1);
  const Framing framing{Tensor::from(std::vector<float>(size, 0.5), device), size, hop, size - hop};
  const Tensor restored = overlap_add(stft(whole_sequence(signal.to(device)), framing, 23), framing);
  EXPECT_LT(relative_error(restored.part(framing.lead, {samples}).values(), signal.values()), 1e-6);
}

TEST_P(Stft, AgreesAcrossDevicesWhenReplayed) {
  check_op({{random_tensor({2, 300}, 1), make_lengths({300, 77}, 300, cpu), random_tensor({50}, 2),
             random_tensor({2, 19, 33}, 3), random_tensor({2, 19, 33, 2}, 4)},
            [](const Tensors& in) {
              const Framing framing{in[2], 64, 16, 34};
              const Tensor spectra = stft({in[0], in[1]}, framing, 19);
              return Tensors{magnitude(spectra), overlap_add(apply_gain(spectra, in[3]), framing),
                             overlap_add(in[4], framing)};
            }},
           GetParam());
}

}  // namespace
}  // namespace sonant::test
