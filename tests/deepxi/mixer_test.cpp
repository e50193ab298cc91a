#include "deepxi/mixer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "deepxi/mixture.h"

namespace sonant::deepxi {
namespace {

Clip clip_of(const std::vector<float>& samples) {
  return {.recording = {.samples = std::ssize(samples), .peak = std::ranges::max(samples), .features = samples}};
}

std::vector<float> ramp(Index samples) {
  std::vector<float> values(samples);
  std::iota(values.begin(), values.end(), 1.0F);
  return values;
}

const Settings settings{.crop_seconds = 0.1, .min_snr = -3, .max_snr = 7, .sample_rate = 1000};

TEST(Mixer, LoopsShortNoiseFromAnyStart) {
  const std::vector<float> speech = ramp(100), noise = ramp(7);
  const Mixer mixer({clip_of(speech)}, {clip_of(noise)}, settings);
  std::set<Index> starts;
  for (int seed = 0; seed < 100; ++seed) {
    const Ingredients drawn = mixer.draw(clip_of(speech), Random(seed));
    starts.insert(drawn.noise.start);
    EXPECT_TRUE(drawn.snr >= -3 && drawn.snr <= 7) << drawn.snr;
    const std::vector<float> looped = collate({drawn}, 100, settings).tensors[1].values();
    for (Index i = 0; i < 100; ++i) ASSERT_EQ(looped[i], noise[(drawn.noise.start + i) % 7]);
  }
  EXPECT_EQ(starts.size(), 7);
}

TEST(Mixer, CropsReachBothEndsOfAFile) {
  const std::vector<float> samples = ramp(104);
  const Mixer mixer({clip_of(samples)}, {clip_of(samples)}, settings);
  std::set<float> speech_ends, noise_ends;
  for (int seed = 0; seed < 100; ++seed) {
    const Ingredients drawn = mixer.draw(clip_of(samples), Random(seed));
    speech_ends.insert(drawn.speech.back());
    noise_ends.insert(drawn.noise.samples[drawn.noise.start + 99]);
  }
  EXPECT_EQ(speech_ends, (std::set<float>{100, 101, 102, 103, 104}));
  EXPECT_EQ(noise_ends, speech_ends);
}

TEST(Mixer, RedrawsSilentStretchesButNotForEver) {
  std::vector<float> gappy(1000), click(1'000'000);
  std::fill(gappy.begin() + 500, gappy.end(), 1.0F);
  click[0] = 1;
  const Mixer mixer({clip_of(gappy)}, {clip_of(gappy)}, settings);
  for (int seed = 0; seed < 100; ++seed) {
    const Ingredients drawn = mixer.draw(clip_of(gappy), Random(seed));
    EXPECT_EQ(drawn.speech.back(), 1);
    EXPECT_GT(drawn.noise.start, 400);
  }
  EXPECT_EQ(Mixer({clip_of(click)}, {clip_of(click)}, settings).draw(clip_of(click), Random(1)).speech.size(), 100);
}

TEST(Mixer, KeepsAPairTogetherOrRemixesItsNoise) {
  const std::vector<float> clean = ramp(300);
  std::vector<float> noisy = clean;
  for (float& sample : noisy) sample *= 3;
  Clip pair = clip_of(clean);
  pair.mixture = std::make_shared<Clip>(clip_of(noisy));
  for (const bool remix : {false, true}) {
    Settings chosen = settings;
    chosen.remix = remix;
    const Ingredients drawn = Mixer({pair}, {pair}, chosen).draw(pair, Random(1));
    const MixtureTensors batch(collate({drawn}, 100, chosen).tensors);
    EXPECT_EQ(batch.noise.values.values()[9], 2 * clean[drawn.noise.start + 9]);
    EXPECT_EQ(drawn.snr <= chosen.max_snr, remix);
    EXPECT_EQ(mixture_of(batch).noisy.values.values()[9] == 3 * drawn.speech[9], !remix);
  }
}

}  // namespace
}  // namespace sonant::deepxi
