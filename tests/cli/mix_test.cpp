#include <nlohmann/json.hpp>

#include <cmath>
#include <set>

#include "cli/workspace.h"

namespace sonant::test {
namespace {

class Mix : public Workspace {
 protected:
  Mix() {
    for (const char* name : {"corpus/val_clean_speech", "corpus/val_noise"}) fs::remove_all(at(name));
    add_noise("corpus/train_noise/short_hum.wav", 2000);
  }

  Outcome mix(const std::string& split, const Words& more, const std::string& out = "corpus") const {
    return run(Words{"mix", "corpus/train_clean_speech", "corpus/train_noise", "--split", split, "--out", out} + more);
  }

  void expect_true_snrs(const fs::path& clean_folder, const fs::path& other_folder, bool is_mixed) const {
    for (const std::string& name : files_in(clean_folder)) {
      const std::vector<float> clean = read_audio(at(clean_folder / name)).samples;
      const std::vector<float> other = read_audio(at(other_folder / name)).samples;
      ASSERT_EQ(clean.size(), other.size());
      double speech = 0, noise = 0;
      for (std::size_t i = 0; i < clean.size(); ++i) {
        const double added = is_mixed ? other[i] - clean[i] : other[i];
        speech += std::pow(clean[i], 2);
        noise += added * added;
        ASSERT_LT(std::abs(clean[i] + added), 0.999) << name;
      }
      EXPECT_NEAR(10 * std::log10(speech / noise), std::stod(name.substr(name.rfind('_') + 1)), 0.01) << name;
    }
  }
};

TEST_F(Mix, NamesCarryTheTrueSnr) {
  add_speech("corpus/train_clean_speech/other/s1.flac");
  for (const char* split : {"valid", "test"})
    ASSERT_TRUE(mix(split, {"--snr", "-30", "-2.5", "0", "45", "90", "--share", "1"}, "set").is(0, {"wrote 20 pairs"}));
  expect_true_snrs("set/val_clean_speech", "set/val_noise", false);
  expect_true_snrs("set/test_clean_speech", "set/test_noisy_speech", true);
  const Json scores = json_of({"score", "set/test_clean_speech", "set/test_noisy_speech"});
  EXPECT_EQ(scores["by_snr"][1]["name"], "-2.5 dB");
  EXPECT_EQ(scores["by_noise"][2]["name"], "short-hum");
  EXPECT_TRUE(validate({"data.root=set", "data.speech=corpus/train_clean_speech", "data.noise=corpus/train_noise"})
                  .is(3, {"nothing is left to train on", "--share"}));
}

TEST_F(Mix, TrainingLeavesOutItsSourcesWhereverTheyAre) {
  for (const char* split : {"valid", "test"}) ASSERT_TRUE(mix(split, {"--snr", "-5", "5"}).is(0, {"wrote 2 pairs"}));
  fs::rename(at("corpus"), at("moved"));
  for (const std::string& name : files_in("moved/train_noise"))
    fs::rename(at("moved/train_noise") / name, at("moved/train_noise") / ("renamed-" + name));
  EXPECT_TRUE(train({"data.root=moved"}).is(0, {"1 speech file", "1 noise file", "4 files that `sonant mix` used"}));
  write_bytes(at("moved/val_clean_speech.sources.txt"), "what\n");
  EXPECT_TRUE(validate({"data.root=moved"}).is(3, {"val_clean_speech.sources.txt:1"}));
}

TEST_F(Mix, EvaluateRecognisesPairsFromSpeechThatWasTrainedOn) {
  add_speech("corpus/train_clean_speech/other/s1.flac");  // Its pairs are named s1-2 or s1.
  ASSERT_TRUE(train().is(0));
  const int held_out_count = json_of({"evaluate", "run"}).at("items");
  // At -30 dB the speech is scaled down, so that the pair does not clip.
  ASSERT_TRUE(mix("test", {"--snr", "-30", "--share", "1"}).is(0, {"wrote 4 pairs"}));
  const Json result = json_of({"evaluate", "run"});
  EXPECT_EQ(result.at("items"), held_out_count);
  EXPECT_EQ(result.at("trained_items"), 4 - held_out_count);
}

TEST_F(Mix, NeverOverwritesAndWritesNothingWhenItFails) {
  ASSERT_TRUE(mix("valid", {"--snr", "0"}).is(0));
  write_bytes(at("corpus/train_noise/text.wav"), "no audio");
  const Words before = files_in("corpus");
  EXPECT_TRUE(mix("valid", {"--snr", "5"}).is(2, {"val_clean_speech is not empty"}));
  EXPECT_TRUE(mix("test", {"--snr", "500"}).is(2, {"from -100 to 100"}));
  EXPECT_TRUE(mix("test", {"--snr", "5"}, "corpus/train_noise/set").is(2, {"would become sources"}));
  EXPECT_TRUE(mix("test", {"--snr", "5"}).is(3, {"text.wav", "nothing is written"}));
  EXPECT_EQ(files_in("corpus"), before);
}

TEST_F(Mix, TakesWholeSpeakers) {
  // The speaker is the prefix of a name in one layout, and a directory in the other.
  for (const std::string separator : {"_", "/"}) {
    for (const char* name : {"corpus/train_clean_speech", "set"}) fs::remove_all(at(name));
    for (const std::string speaker : {"ann", "bob", "cy"}) {
      for (const char* take : {"1.wav", "2.wav", "3.wav"})
        add_speech("corpus/train_clean_speech/" + speaker + separator + take, 2000);
    }
    std::set<std::string> speakers;
    for (const auto& [split, record] : {std::pair{"valid", "val"}, {"test", "test"}}) {
      ASSERT_TRUE(mix(split, {"--snr", "0"}, "set").is(0, {"from 3 speech files"}));
      const std::string sources = text_of(std::string("set/") + record + "_clean_speech.sources.txt");
      for (const std::string speaker : {"ann", "bob", "cy"}) {
        if (!contains(sources, "\t" + speaker)) continue;
        EXPECT_TRUE(speakers.insert(speaker).second) << sources;
      }
    }
    EXPECT_EQ(speakers.size(), 2);
  }
}

TEST_F(Mix, TakesEveryPartOfANoiseRecording) {
  fs::remove_all(at("corpus/train_noise"));
  for (const char* name : {"rain-1-A.wav", "rain-1-B.wav", "rain-2-A.wav", "rain-2-B.wav"})
    add_noise(fs::path("corpus/train_noise") / name);
  ASSERT_TRUE(mix("valid", {"--snr", "0"}).is(0, {"2 noise files"}));
  const std::string sources = text_of("corpus/val_clean_speech.sources.txt");
  EXPECT_NE(contains(sources, "rain-1"), contains(sources, "rain-2")) << sources;
}

TEST_F(Mix, SkipsSpeakersOfTheTrainingDirectory) {
  for (const char* name : {"corpus/train_clean_speech/ann_1.wav", "more/ann_2.wav", "more/dee_1.wav"}) add_speech(name);
  ASSERT_TRUE(
      run({"mix", at("more"), "corpus/train_noise", "--snr", "0", "--split", "test", "--share", "1", "--out", "corpus"})
          .is(0, {"skipping 1 file of 1 speaker", "ann"}));
  const Words files = files_in("corpus/test_clean_speech");
  ASSERT_EQ(files.size(), 1);
  EXPECT_TRUE(files[0].starts_with("dee_1"));
  EXPECT_FALSE(contains(text_of("corpus/test_clean_speech.sources.txt"), folder.path()));
}

TEST_F(Mix, RepeatsItselfAndReplacesAnotherSplitOnlyByForce) {
  for (int repeat = 0; repeat < 2; ++repeat) ASSERT_TRUE(mix("valid", {"--snr", "0"}).is(0));
  write_bytes(at("corpus/val_noise/notes.txt"), "mine");
  ASSERT_TRUE(mix("valid", {"--snr", "5", "--force"}).is(0));
  const Words files = files_in("corpus/val_clean_speech");
  ASSERT_EQ(files.size(), 1);
  EXPECT_TRUE(files[0].ends_with("_5dB.wav"));
  EXPECT_EQ(files_in("corpus/val_noise"), (Words{"notes.txt", files[0]}));
}

TEST_F(Mix, IsTheFixForABadName) {
  add_validation_pair("a.wav");
  EXPECT_TRUE(validate().is(3, {"carries no SNR", "`sonant mix`"}));
}

}  // namespace
}  // namespace sonant::test
