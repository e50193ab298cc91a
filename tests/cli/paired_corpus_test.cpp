#include <nlohmann/json.hpp>

#include "cli/workspace.h"

namespace sonant::test {
namespace {

class PairedCorpus : public Workspace {
 protected:
  PairedCorpus() {
    for (const std::string speaker : {"p226", "p227", "p228", "p287"}) {
      for (const char* take : {"_001.wav", "_002.wav"}) add_pair("trainset_28spk_wav", speaker + take);
    }
    add_pair("testset_wav", "p232_123.wav");
  }

  void add_pair(const std::string& set, const std::string& name) {
    const std::vector<float> clean = speech_like(30'001, 48'000, ++pairs_);
    std::vector<float> noisy = noise_like(30'001, pairs_);
    for (std::size_t i = 0; i < noisy.size(); ++i) noisy[i] += clean[i];
    write_audio(at("bank/clean_" + set) / name, clean, 48'000);
    write_audio(at("bank/noisy_" + set) / name, noisy, 48'000);
  }

  const Words voicebank{"deepxi_voicebank", "data.root=bank"};

 private:
  int pairs_ = 0;
};

TEST_F(PairedCorpus, VoiceBankTrainsAsItIsDistributed) {
  const Words briefly{"model.blocks=1", "model.width=16", "data.crop_seconds=0.1", "train.max_steps=2",
                      "train.warmup_steps=0"};
  ASSERT_TRUE(run(Words{"train"} + voicebank + briefly + Words{"--out", "run"})
                  .is(0, {"train  4 pairs", "remixed", "valid  4 pairs", "held out of training: p2", "test   1 pair"}));
  EXPECT_EQ(json_of({"evaluate", "run", "--split", "valid"})["items"], 4);
  EXPECT_TRUE(json_of({"evaluate", "run", "--out", "report"})["by_snr"].empty());
  EXPECT_EQ(read_audio(at("report/mmse-lsa/p232_123.wav")).rate, 16'000);
}

TEST_F(PairedCorpus, AnyTwoFoldersWillDo) {
  const Words folders{"data.speech=bank/clean_trainset_28spk_wav", "data.noisy=bank/noisy_trainset_28spk_wav"};
  ASSERT_TRUE(train(folders).is(0, {"train  8 pairs"}));
  ASSERT_TRUE(train(folders + Words{"data.remix=true"}, "remixed").is(0));
  EXPECT_NE(logged("loss"), logged("loss", "remixed"));
  EXPECT_TRUE(validate(folders + Words{"data.noise=corpus/train_noise"}).is(2, {"are both set"}));
}

TEST_F(PairedCorpus, ItsTestSplitCanSitBesideOtherTrainingFolders) {
  for (const char* name : {"clean_testset_wav", "noisy_testset_wav"})
    fs::rename(at("bank") / name, at("corpus") / name);
  EXPECT_TRUE(train().is(0, {"train  3 speech files", "test   1 pair"}));
}

TEST_F(PairedCorpus, FaultsAreFoundBeforeTraining) {
  EXPECT_TRUE(run(Words{"validate"} + voicebank + Words{"data.valid_speakers=4"}).is(3, {"too few speakers"}));
  fs::remove(at("bank/clean_trainset_28spk_wav/p226_001.wav"));
  add_noise("bank/noisy_trainset_28spk_wav/p227_001.wav");
  EXPECT_TRUE(run(Words{"validate"} + voicebank).is(3, {"p226_001.wav: the file has no twin", "differs in length"}));
}

using Augmenting = Workspace;

TEST_F(Augmenting, IsSeededAndItsResponsesAreChecked) {
  add_noise("rooms/hall.wav", 900);
  const Words all{"augment.impulse_responses=rooms", "augment.max_noises=3", "augment.min_level=-15"};
  ASSERT_TRUE(train().is(0));
  for (const char* out : {"first", "second"}) ASSERT_TRUE(train(all, out).is(0, {"1 impulse response"}));
  EXPECT_EQ(logged("loss", "first"), logged("loss", "second"));
  EXPECT_NE(logged("loss", "first"), logged("loss"));
  write_bytes(at("rooms/broken.wav"), "no audio");
  EXPECT_TRUE(validate(all).is(3, {"rooms/broken.wav"}));
  EXPECT_TRUE(validate({"augment.impulse_responses=nowhere"}).is(3, {"the folder is missing"}));
  EXPECT_TRUE(validate({"augment.min_level=3"}).is(2, {"augment.max_level"}));
}

}  // namespace
}  // namespace sonant::test
