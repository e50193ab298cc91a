#include "hifigan/segments.h"
#include "hifigan/vocoder.h"
#include "support/audio_files.h"
#include "support/op_check.h"

namespace sonant::hifigan {
namespace {

using test::relative_error;

SUITE_ON_EACH_DEVICE(Vocoding);

TEST_P(Vocoding, ChunksHaveNoSeams) {
  constexpr Index bands = 4, frames = 450;
  for (const GeneratorSettings& settings :
       {GeneratorSettings{Size::v1, 16, {8, 5, 4}, {16, 11, 8}}, {Size::v3, 16, {4}, {8}, 40}}) {
    Parameters parameters;
    const Generator generator(Scope(parameters), settings, bands);
    parameters.allocate(GetParam());
    parameters.initialize(1);
    const Tensor mel = test::random_tensor({1, frames, bands}, 1, -10, 2);
    const std::vector<float> whole = generator(mel.to(GetParam())).values(), values = mel.values();

    const MelDefinition definition{.hop = 160, .n_mels = bands};
    VocoderStream stream({generator, definition, GetParam()});
    std::vector<float> joined;
    for (Index first = 0; first < frames; first += 50) {
      const std::vector<float> more =
          stream.push(std::span(values).subspan(first * bands, 50 * bands), first + 50 == frames);
      joined.insert(joined.end(), more.begin(), more.end());
    }
    EXPECT_LT(relative_error(joined, whole), GetParam().precision == Precision::bf16 ? 1e-2 : 1e-6);
  }
}

TEST(MelsInPieces, EqualThoseOfTheWhole) {
  for (const MelPreset preset : {MelPreset::nvidia, MelPreset::hifigan}) {
    const MelExtractor extractor({preset, 16'000, 256, 200, 50, 10});
    for (const Index length : {1, 49, 130, 5001}) {
      const std::vector<float> samples = test::noise_like(length, 1);
      MelStream stream(extractor);
      std::vector<float> joined;
      for (Index first = 0; first < length; first += 333) {
        const std::vector<float> more =
            stream.push(std::span(samples).subspan(first, std::min<Index>(333, length - first)), first + 333 >= length);
        joined.insert(joined.end(), more.begin(), more.end());
      }
      EXPECT_LT(relative_error(joined, extractor.mel_of(samples)), 1e-6) << length;
    }
  }
}

TEST(Segments, PairEachMelWithItsOwnSamplesAndPadAShortClip) {
  const Settings settings{.segment_frames = 8, .mel = {MelPreset::nvidia, 1000, 64, 64, 20, 4}};
  const MelExtractor extractor(settings.mel);
  std::vector<float> ramp(25'000);
  for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = static_cast<float>(i + 1) / 32'768;
  const std::vector<Clip> clips{{{}, 25'000, 1251, ramp}, {{}, 50, 3, std::span(ramp).first(50)}};
  const Segments segments(clips, settings, extractor);
  ASSERT_EQ(segments.count(), 4);

  const std::vector<Index> items{0, 1, 2, 3};
  const Batch batch = segments.draw({items, 0, Random(1)});
  const std::vector<float> whole = extractor.mel_of(ramp);
  for (Index row = 0; row < 3; ++row) {
    const auto start = static_cast<Index>(batch.tensors[1].data()[row * 160] * 32'768) - 1;
    EXPECT_EQ(start * 3 / 24'880, row);
    EXPECT_EQ(start % 20, 0);
    EXPECT_LT(relative_error(batch.tensors[0].slice(row, row + 1).values(),
                             {&whole[start / 20 * 4], &whole[start / 20 * 4 + 32]}),
              1e-6);
  }
  std::vector<float> padded(ramp.begin(), ramp.begin() + 50), mel = extractor.mel_of(padded);
  padded.resize(160);
  mel.resize(32, settings.mel.silence());
  EXPECT_EQ(batch.tensors[1].slice(3, 4).values(), padded);
  EXPECT_EQ(batch.tensors[0].slice(3, 4).values(), mel);
}

}  // namespace
}  // namespace sonant::hifigan
