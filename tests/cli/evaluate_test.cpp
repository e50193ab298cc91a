#include <nlohmann/json.hpp>

#include "cli/workspace.h"

namespace sonant::test {
namespace {

class Evaluate : public Workspace {
 protected:
  void SetUp() override { ASSERT_TRUE(train().is(0)); }
};

std::map<std::string, int> items_by_name(const Json& groups) {
  std::map<std::string, int> items;
  for (const Json& group : groups) items[group.at("name")] = group.at("items");
  return items;
}

TEST_F(Evaluate, AgreesWithEnhanceThenScore) {
  add_test_pair("a.wav", "a_cafe_5dB.wav");
  add_test_pair("b.wav", "b_rain_0dB.wav");
  const Json report = json_of({"evaluate", "run"});
  ASSERT_TRUE(run({"enhance", "run", "corpus/test_noisy_speech", "--out", "out"}).is(0));
  const Json enhanced = json_of({"score", "corpus/test_clean_speech", "out"});
  const Json noisy = json_of({"score", "corpus/test_clean_speech", "corpus/test_noisy_speech"});
  EXPECT_EQ(report.at("name"), "test");
  for (const char* metric : {"stoi", "estoi", "si_sdr", "seg_snr"}) {
    EXPECT_NEAR(report.at("metrics").at(metric), enhanced.at("metrics").at(metric), 2e-3) << metric;
    EXPECT_EQ(report.at("baseline").at(metric), noisy.at("metrics").at(metric)) << metric;
  }
  const std::string table = run({"evaluate", "run"}).output;
  for (const char* phrase : {"noise cafe", "noise rain", "snr 0 dB", "snr 5 dB", "unprocessed"})
    EXPECT_TRUE(contains(table, phrase)) << table;
}

TEST_F(Evaluate, WithoutATestSplitItRepeatsTheValidation) {
  const Json report = json_of({"evaluate", "run/model.safetensors"});
  EXPECT_EQ(report.at("name"), "valid");
  EXPECT_DOUBLE_EQ(report.at("metrics").at("si_sdr"), logged("valid_si_sdr").back());
  EXPECT_TRUE(run({"evaluate", "run", "--split", "test"}).is(2, {"there is no test split", "data.test_noisy"}));
}

TEST_F(Evaluate, UsesTheCacheOfItsRunButNeverMakesOneThatAModelNames) {
  ASSERT_TRUE(train({"data.cache=own"}, "cached").is(0));
  fs::remove_all(at("cache"));
  ASSERT_TRUE(run({"evaluate", "cached"}).is(0));
  EXPECT_FALSE(fs::exists(at("cache")));
  fs::remove_all(at("own"));
  ASSERT_TRUE(run({"evaluate", "cached"}).is(0));
  EXPECT_FALSE(fs::exists(at("own")));
}

TEST_F(Evaluate, ReplacesItsReportAfterTheRunWasResumed) {
  ASSERT_TRUE(run({"evaluate", "run", "--out", "report"}).is(0));
  const std::string first_table = text_of("report/files.csv");
  ASSERT_TRUE(run({"resume", "run", "train.max_steps=30"}).is(0, {"at step 30, is"}));
  ASSERT_TRUE(run({"evaluate", "run", "--out", "report"}).is(0));
  EXPECT_NE(text_of("report/files.csv"), first_table);
  EXPECT_TRUE(run({"evaluate", "run", "data.max_snr=3", "--out", "report"}).is(2, {"another input or command"}));
}

TEST_F(Evaluate, NeedsOnlyItsSplit) {
  add_test_pair("a.wav", "a_cafe_5dB.wav");
  fs::remove_all(at("corpus/train_clean_speech"));
  fs::remove_all(at("corpus/train_noise"));
  EXPECT_EQ(json_of({"evaluate", "run", "--split", "valid"}).at("items"), 1);
  write_bytes(at("corpus/val_noise/broken.wav"), "");
  const Json report = json_of({"evaluate", "run"});
  fs::rename(at("corpus"), at("moved"));
  EXPECT_TRUE(run({"evaluate", "run"}).is(2, {"corpus, which does not exist", "data.root=FOLDER"}));
  EXPECT_EQ(json_of({"evaluate", "run", "data.test_speech=moved/test_clean_speech",
                     "data.test_noisy=moved/test_noisy_speech"}),
            report);
  EXPECT_TRUE(run({"evaluate", "run", "data.root=."}).is(2, {"there is no test split"}));
  EXPECT_TRUE(run({"evaluate", "run", "data.root=.", "--split", "valid"}).is(2, {"there is no validation split"}));
}

TEST_F(Evaluate, ReadsEverySpellingOfAnSnrAndMixesAtIt) {
  for (const std::string snr : {"-5dB", "2.5dB", "+5dB", "5db", "05DB"}) add_validation_pair("w_hum_" + snr + ".wav");
  const Json groups = json_of({"evaluate", "run"}).at("by_snr");
  EXPECT_EQ(items_by_name(groups), (std::map<std::string, int>{{"-5 dB", 1}, {"2.5 dB", 1}, {"5 dB", 4}}));

  ASSERT_TRUE(train({}, "again").is(0));
  const std::vector<float> clean = read_audio(at("corpus/val_clean_speech/w_hum_+5dB.wav")).samples;
  const std::vector<float> noisy = read_audio(at("again/samples/step-00000004/w_hum_+5dB-noisy.wav")).samples;
  ASSERT_EQ(noisy.size(), clean.size());
  double speech = 0, noise = 0;
  for (std::size_t i = 0; i < clean.size(); ++i) {
    speech += clean[i] * clean[i];
    noise += (noisy[i] - clean[i]) * (noisy[i] - clean[i]);
  }
  EXPECT_NEAR(10 * std::log10(speech / noise), 5, 0.01);
}

TEST_F(Evaluate, PairsByTheLongestNameAndReadsNoSnrFromANumber) {
  // Their lengths differ, so a wrong twin would be an error.
  add_test_pair("u1.wav", "u1_rain_0dB.wav", 9000);
  add_test_pair("u10.wav", "u10_cafe_5dB.wav", 9500);
  add_test_pair("p232_123.wav", "p232_123.wav", 10'000);
  for (const Words& command :
       std::vector<Words>{{"evaluate", "run"}, {"score", "corpus/test_clean_speech", "corpus/test_noisy_speech"}}) {
    const Json report = json_of(command);
    EXPECT_EQ(report.at("items"), 3);
    EXPECT_EQ(items_by_name(report.at("by_snr")), (std::map<std::string, int>{{"0 dB", 1}, {"5 dB", 1}}));
    EXPECT_EQ(items_by_name(report.at("by_noise")), (std::map<std::string, int>{{"cafe", 1}, {"rain", 1}}));
  }
}

TEST_F(Evaluate, SilentAndShortReferencesAreLeftOutAndCounted) {
  add_test_pair("good.wav", "good.wav");
  const Json alone = json_of({"evaluate", "run"});
  add_test_pair("short.wav", "short.wav", rate / 5);
  add_test_pair("silent.wav", "silent.wav");
  write_audio(at("corpus/test_clean_speech/silent.wav"), std::vector<float>(clip_samples), rate);
  const Json evaluated = json_of({"evaluate", "run"});
  const Json scored = json_of({"score", "corpus/test_clean_speech", "corpus/test_noisy_speech"});
  EXPECT_EQ(evaluated.at("left_out"), 2);
  EXPECT_EQ(evaluated.at("metrics"), alone.at("metrics"));
  EXPECT_EQ(scored.at("left_out"), 2);
  EXPECT_EQ(scored.at("metrics"), alone.at("baseline"));
  EXPECT_TRUE(contains(run({"evaluate", "run"}).output, "Left out of the means: 2 items"));
}

TEST_F(Evaluate, RefusesOtherFeaturesAndWhatIsNoModel) {
  EXPECT_TRUE(run({"evaluate", "run", "audio.window=400"}).is(2, {"audio.window is 400", "trained with 512"}));
  EXPECT_TRUE(run({"evaluate", "corpus"}).is(2, {"corpus holds no model"}));
  write_bytes(at("cut.safetensors"), text_of("run/model.safetensors").substr(0, 5000));
  EXPECT_TRUE(run({"evaluate", "cut.safetensors"}).is(3, {"cut.safetensors"}));
}

}  // namespace
}  // namespace sonant::test
