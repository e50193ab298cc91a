#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "support/audio_files.h"
#include "support/files.h"
#include "support/op_check.h"
#include "text/reading.h"
#include "text/unicode.h"
#include "transducer/alphabet.h"
#include "transducer/augmenter.h"
#include "transducer/features.h"
#include "transducer/pieces.h"

namespace sonant::transducer {
namespace {

constexpr Index rate = 16'000;

std::string heard(const std::string& text, const Language& language = Language::en) {
  return to_utf8(spoken_text(text, TextRules::make_default(language)).characters);
}

TEST(SpokenText, IsWhatCanBeHeard) {
  EXPECT_EQ(heard("\"Mr. O’Neil's  well-known 22nd!\" 'Yes,' <unk> [noise]"),
            "mister o'neil's well known twenty second yes");
  EXPECT_EQ(spoken_text("a <unk> b [noise]", {}).tags, "<unk> [noise]");
  EXPECT_EQ(heard("The FBI is 6 ft. away"), "the fbi is six feet away");
  EXPECT_EQ(heard("IŞIK 12", {"tr"}), "ışık on iki");
  EXPECT_EQ(heard("Grüße, Straße.", Language::none), "grüße straße");
  EXPECT_EQ(heard("我在#1这儿#3， 看 TV#4。", Language::zh), "我在这儿看 tv");
  for (const char* text : {"...", "[noise]", "{HH AH0}", "zwölf 12"})
    EXPECT_THROW(heard(text, Language::none), TextError) << text;
}

TEST(Alphabets, KeepTheirIdsAsTheyGrowAndRefuseDamage) {
  Alphabet first;
  first.learn({'c', ' '});
  Alphabet closed(first.tables(), false), grown(first.tables(), true);
  for (Alphabet* alphabet : {&closed, &grown}) alphabet->learn({'a', 'c'});
  EXPECT_EQ(closed.encode(U"c a"), (std::vector<Id>{2, 1}));
  EXPECT_EQ(grown.encode(U"c a"), (std::vector<Id>{2, 1, 3}));
  EXPECT_EQ(to_utf8(grown.decode(std::vector<Id>{1, 2, 1, 1, 3, 1})), "c a");
  for (const std::vector<std::string>& symbols :
       {std::vector<std::string>{}, {"blank"}, {"a", "b"}, {"blank", "a", "a"}, {"blank", ""}, {"blank", "\xff"}})
    EXPECT_THROW(Alphabet({{"symbols", symbols}}, false), DataError);
}

TEST(Features, DependNeitherOnLoudnessNorOnSilence) {
  for (const Centring centring : {Centring::level, Centring::bands}) {
    const FeatureExtractor extractor({.centring = centring});
    std::vector<float> loud = test::speech_like(rate, rate, 1), quiet;
    loud.resize(rate + 800);
    for (const float sample : loud) quiet.push_back(sample / 1000);
    quiet.resize(3 * rate);
    const std::vector<float> expected = extractor(loud);
    std::vector<float> found = extractor(quiet);
    found.resize(expected.size());
    EXPECT_LT(test::relative_error(found, expected), 1e-3);
  }
}

TEST(Features, OfNoiseAreSteadyUnlessSomebodySpeaksInIt) {
  const FeatureExtractor extractor({});
  std::vector<float> samples = test::noise_like(10 * rate, 1);
  EXPECT_TRUE(extractor.are_steady(extractor(samples)));
  EXPECT_FALSE(extractor.are_steady(extractor(std::span(samples).first(rate / 4))));
  for (Index place = rate; const float sample : test::speech_like(rate / 2, rate, 1)) samples[place++] += sample;
  EXPECT_FALSE(extractor.are_steady(extractor(samples)));
}

TEST(Augmenters, ASpeedShortensAndRaisesAsPlayingFasterDoes) {
  const Settings settings{.centring = Centring::level, .augment = {.speed = 0.3, .tempo = 0}};
  const auto tone = [&](double speed) {
    std::vector<float> samples(std::lround(4 * rate / speed));
    for (double phase = 0; float& sample : samples) sample = static_cast<float>(std::sin(phase += 0.8 * speed));
    return FeatureExtractor(settings)(samples);
  };
  const auto loudest_band = [](const std::vector<float>& features) {
    return static_cast<double>(std::max_element(&features[800], &features[880]) - &features[800]);
  };
  const std::vector<float> plain = tone(1);
  const Augmenter augmenter(settings);
  std::set<double> bands;
  for (int seed = 0; seed < 6; ++seed) {
    const std::vector<float> found = augmenter.perturbed(plain, Random(seed));
    EXPECT_LE(std::ssize(found) / 80, augmenter.most_frames_from(std::ssize(plain) / 80));
    const double speed = static_cast<double>(plain.size()) / static_cast<double>(found.size());
    EXPECT_NEAR(loudest_band(found), loudest_band(tone(speed)), 1);
    bands.insert(loudest_band(found));
  }
  EXPECT_GT(*bands.rbegin() - *bands.begin(), 4);
  EXPECT_EQ(Augmenter({.augment = {.speed = 0, .tempo = 0}}).perturbed(plain, Random(1)), plain);
}

TEST(Augmenters, MasksHideRunsWithinTheirLimits) {
  const Augmenter augmenter({.augment = {.band_masks = 1, .band_mask_share = 0.25, .time_masks = 1}});
  Index widest = 0, longest = 0;
  for (int seed = 0; seed < 100; ++seed) {
    std::vector<float> features(100 * 80, 1);
    augmenter.mask(features, Random(seed));
    Index frames = 0, bands = 80;
    for (auto frame = features.begin(); frame != features.end(); frame += 80) {
      const Index hidden = std::count(frame, frame + 80, 0);
      frames += hidden == 80 ? 1 : 0;
      bands = std::min(bands, hidden);
    }
    EXPECT_EQ(std::ranges::count(features, 0), frames * 80 + (100 - frames) * bands);
    widest = std::max(widest, bands);
    longest = std::max(longest, frames);
  }
  EXPECT_EQ(widest, 20);
  EXPECT_EQ(longest, 10);
}

TEST(Pieces, AreCutAtPausesAndAddUpToTheRecording) {
  const test::TemporaryFolder folder;
  std::vector<float> stereo = test::noise_like(2 * 8000 * 13, 1);
  for (const double pause : {2.5, 6.0, 9.0})
    std::fill_n(stereo.begin() + std::lround(2 * 8000 * (pause - 0.25)), 8000, 0);
  const fs::path path = test::write_audio(folder / "long.wav", stereo, 8000, 2);
  PieceReader reader(path, rate, 4.2);
  std::vector<float> whole;
  std::vector<double> ends;
  for (std::vector<float> piece; !(piece = reader.next()).empty();
       ends.push_back(static_cast<double>(whole.size()) / rate))
    whole.insert(whole.end(), piece.begin(), piece.end());
  EXPECT_THAT(ends, testing::Pointwise(testing::DoubleNear(0.06), {2.5, 6.0, 9.0, 13.0}));
  EXPECT_LT(test::relative_error(whole, read_mono(path, rate).samples), 1e-5);
}

}  // namespace
}  // namespace sonant::transducer
