#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/workspace.h"

namespace sonant::test {
namespace {

using Corpus = Workspace;

TEST_F(Corpus, ANameWithoutAnSnrIsRefusedBeforeStepOne) {
  add_validation_pair("a.wav");
  EXPECT_TRUE(train().is(3, {"error: val_noise/a.wav: the name carries no SNR", "<speech>_<noise>_<SNR>dB", "a_5dB.wav",
                             "rename it and its twin in val_clean_speech/"}));
  EXPECT_FALSE(fs::exists(at("run")));
}

TEST_F(Corpus, EveryFaultIsListedInOnePass) {
  add_speech("corpus/val_clean_speech/uneven_hiss_0dB.wav", 9000);
  add_noise("corpus/val_noise/uneven_hiss_0dB.wav", 9001);
  add_speech("corpus/val_clean_speech/lonely_hiss_0dB.wav");
  add_test_pair("u1.wav", "u1_cafe.wav");
  add_test_pair("u2.wav", "u2_cafe_5dB.wav");
  fs::remove(at("corpus/train_noise/n1.wav"));
  fs::remove(at("corpus/train_noise/n2.wav"));

  const Outcome outcome = validate({"--json"});
  EXPECT_TRUE(outcome.is(3, {"4 errors", "9,001 samples", "9,000 samples"}));
  const Json report = Json::parse(outcome.output);
  EXPECT_EQ(report.at("warnings"), Json::array());
  std::map<std::string, std::string> problems;
  for (const Json& error : report.at("errors")) {
    for (const char* key : {"file", "line", "id", "problem", "fix"}) EXPECT_TRUE(error.contains(key)) << key;
    EXPECT_NE(error.at("fix"), "");
    problems[error.at("file")] = error.at("problem");
  }
  EXPECT_TRUE(problems["val_noise/uneven_hiss_0dB.wav"].starts_with("the pair differs in length"));
  EXPECT_TRUE(problems["val_clean_speech/lonely_hiss_0dB.wav"].starts_with("the file has no twin"));
  EXPECT_TRUE(problems["test_noisy_speech/u1_cafe.wav"].starts_with("the name carries no SNR"));
  EXPECT_TRUE(problems["train_noise/"].starts_with("the folder holds no audio"));
  EXPECT_TRUE(validate({"data.on_error=skip"}).is(3, {"the folder holds no audio"}));
}

TEST_F(Corpus, ValidateWritesNothingAndPreprocessOnlyTheCache) {
  const Words before = files_in("."), corpus = files_in("corpus");
  const Outcome outcome = validate();
  EXPECT_TRUE(outcome.is(0));
  EXPECT_TRUE(contains(outcome.output, "ready to train: no errors, 0 warnings")) << outcome.output;
  EXPECT_EQ(files_in("."), before);

  EXPECT_EQ(json_of({"preprocess", "tiny.yaml"}), Json::parse(R"({"errors": [], "warnings": []})"));
  EXPECT_FALSE(files_in("cache/sonant").empty());
  EXPECT_EQ(files_in("corpus"), corpus);
}

TEST_F(Corpus, TheCacheNoticesAddedReplacedAndRemovedFiles) {
  ASSERT_TRUE(run({"preprocess", "tiny.yaml"}).is(0));
  add_speech("corpus/train_clean_speech/s4.wav");
  const fs::file_time_type written = fs::last_write_time(at("corpus/train_clean_speech/s1.wav"));
  add_speech("corpus/train_clean_speech/s1.wav");
  fs::last_write_time(at("corpus/train_clean_speech/s1.wav"), written);
  fs::remove(at("corpus/train_noise/n2.wav"));
  ASSERT_TRUE(train().is(0, {"4 speech files", "1 noise file"}));
  ASSERT_TRUE(train({"data.cache=fresh"}, "uncached").is(0));
  EXPECT_TRUE(tensors_of(checkpoint(4)) == tensors_of(checkpoint(4, "uncached")));
}

TEST_F(Corpus, TheCacheKeepsRatesApart) {
  ASSERT_TRUE(run({"preprocess", "tiny.yaml"}).is(0));
  ASSERT_TRUE(train({"audio.sample_rate=8000"}).is(0));
  ASSERT_TRUE(train({"audio.sample_rate=8000", "data.cache=fresh"}, "uncached").is(0));
  EXPECT_TRUE(tensors_of(checkpoint(4)) == tensors_of(checkpoint(4, "uncached")));
}

TEST_F(Corpus, ARecordingInTwoSplitsIsAWarningWithBothPaths) {
  write_audio(at("corpus/train_clean_speech/copy.flac"),
              read_audio(at("corpus/val_clean_speech/v_hiss_5dB.wav")).samples, rate);
  EXPECT_TRUE(validate().is(0, {"warning: val_clean_speech/v_hiss_5dB.wav", "train_clean_speech/copy.flac"}));
}

TEST_F(Corpus, OneShortOrMostlySilentNoiseTrains) {
  add_noise("short/noise.wav", 1700);
  std::vector<float> gappy = noise_like(4 * rate, 1);
  std::fill_n(gappy.begin(), 3 * rate, 0.0F);
  write_audio(at("gappy/noise.wav"), gappy, rate);
  for (const std::string noise : {"short", "gappy"}) {
    ASSERT_TRUE(train({"data.noise=" + noise}, noise + "-run").is(0, {"1 noise file"}));
    EXPECT_EQ(logged("skipped_steps", noise + "-run"), std::vector<double>(4, 0));
  }
}

TEST_F(Corpus, AnyTwoFoldersTrainAndPartialBatchesCount) {
  for (int clip = 0; clip < 150; ++clip)
    add_speech("voices/" + std::to_string(clip % 7) + "/" + std::to_string(clip) + ".wav", 2000);
  const Words folders{"data.root=", "data.speech=voices", "data.noise=corpus/train_noise"};
  ASSERT_TRUE(train(folders + Words{"train.batch_size=32", "train.max_steps=6"})
                  .is(0, {"held out of training", "6 steps of 32 items, 5 to an epoch"}));
  EXPECT_EQ(logged_steps("valid_si_sdr"), std::vector<Index>{6});
}

TEST_F(Corpus, AnEmptySplitIsFoundBeforeStepOne) {
  add_speech("voices/only.wav");
  EXPECT_TRUE(train({"data.root=", "data.speech=voices", "data.noise=corpus/train_noise"})
                  .is(3, {"the validation split is empty"}));
  EXPECT_FALSE(fs::exists(at("run")));
}

TEST_F(Corpus, RemixingNeedsPairs) { EXPECT_TRUE(validate({"data.remix=true"}).is(2, {"data.remix", "data.noisy"})); }

TEST_F(Corpus, ATestSplitIsScoredUnlessValidateSaysThatItIsSilent) {
  add_test_pair("u1.wav", "u1_cafe_5dB.wav", 3200);
  ASSERT_TRUE(train().is(0));
  const Json metrics = json_of({"evaluate", "run"})["metrics"];
  EXPECT_TRUE(metrics.size() == 1 && metrics["si_sdr"].is_number()) << metrics;
  write_audio(at("corpus/test_clean_speech/u1.wav"), std::vector<float>(3200), rate);
  EXPECT_TRUE(validate({"data.on_error=skip"}).is(3, {"test_clean_speech/: every reference of the split is silent"}));
}

TEST_F(Corpus, AValidationPairMayHaveTheLongestName) {
  add_validation_pair(std::string(243, 'a') + "_hum_5dB.wav");
  EXPECT_TRUE(train().is(0, {"the best model"}));
}

TEST_F(Corpus, ARunInsideItIsNoPartOfIt) {
  ASSERT_TRUE(train({}, "corpus/train_noise/run").is(0));
  EXPECT_TRUE(run({"resume", "corpus/train_noise/run", "train.max_steps=5"}).is(0, {"2 noise files"}));
}

TEST_F(Corpus, AHeldOutCropOfSilenceLeavesTheScoreAlone) {
  for (int clip = 0; clip < 12; ++clip) {
    std::vector<float> click(10 * rate);
    click[0] = 0.5;
    click[1] = static_cast<float>(clip) / 64;
    write_audio(at("voices/click" + std::to_string(clip) + ".flac"), click, rate);
    add_speech("voices/speech" + std::to_string(clip) + ".wav", 2000);
  }
  EXPECT_TRUE(train({"data.root=", "data.speech=voices", "data.noise=corpus/train_noise", "data.valid_share=0.5"})
                  .is(0, {"the best model, with si_sdr"}));
}

}  // namespace
}  // namespace sonant::test
