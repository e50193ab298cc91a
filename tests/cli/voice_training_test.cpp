#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/speech_workspace.h"

namespace sonant::test {
namespace {

class VoiceTraining : public SpeechWorkspace {
 protected:
  Outcome fine_tune(const Words& settings) const {
    return run(Words{"train", "tacotron2_finetune", "data.root=speech", "train.max_steps=1", "--init-from", "run",
                     "--out", "tuned"} +
               settings);
  }
};

TEST_F(VoiceTraining, NoShapeIsALiteralAndValidationLeavesSamples) {
  ASSERT_TRUE(train_voice({"model.reduction=3"}).is(0));
  const Tensors model = tensors_of("run/model.safetensors");
  EXPECT_EQ(model.at("mel.mean").size(), bands);
  EXPECT_EQ(model.at("decoder.frames.bias").size(), 3 * bands);
  EXPECT_EQ(logged_steps("valid_focus"), std::vector<Index>{2});
  const Words samples = files_in("run/samples/step-00000002");
  ASSERT_EQ(samples.size(), 3);
  const std::string id = fs::path(samples[2]).stem();
  EXPECT_EQ(samples, (Words{id + "-alignment.png", id + "-mel.png", id + ".wav"}));
}

TEST_F(VoiceTraining, ResumesBitForBitWithDropoutAndBatchNorm) {
  ASSERT_TRUE(train_voice({"train.max_steps=7", "train.keep_every=3"}).is(0));
  ASSERT_TRUE(run({"resume", checkpoint(3), "--out", "again"}).is(0, {"resuming from step 3"}));
  const Tensors unbroken = tensors_of(checkpoint(7));
  EXPECT_TRUE(tensors_of(checkpoint(7, "again")) == unbroken);
  EXPECT_EQ(logged("loss", "again"), logged("loss"));
  const std::string statistic = "postnet.blocks.0.norm.running_mean";
  EXPECT_NE(tensors_of(checkpoint(3)).at(statistic), unbroken.at(statistic));
}

TEST_F(VoiceTraining, FineTuningCopiesRowsBySymbolAndListsWhatIsNew) {
  ASSERT_TRUE(train_voice().is(0));
  const Words settings =
      add_corpus_of_two_speakers() + Words{"train.learning_rate=1e-30"};  // too small to move a weight
  write_bytes(at("speech/train.txt"), "wavs/a.wav|A red box!|bob\nwavs/b.wav|The fox, again.|ann\n");
  EXPECT_TRUE(
      fine_tune(settings + Words{"train.freeze=encoder"}).is(2, {"encoder.embedding", "could then never learn"}));
  ASSERT_TRUE(fine_tune(settings).is(
      0, {"encoder.embedding has 2 new rows: '!' 'b'", "new tensor: encoder.speaker_embedding"}));

  const Words old_symbols = table_of("symbols"), symbols = table_of("symbols", "tuned");
  const Tensors old_model = tensors_of("run/model.safetensors"), model = tensors_of("tuned/model.safetensors");
  const auto row_of = [](const Tensors& tensors, const Words& table, const std::string& symbol) {
    const auto row = tensors.at("encoder.embedding").begin() + 8 * (std::ranges::find(table, symbol) - table.begin());
    return std::vector(row, row + 8);
  };
  for (const std::string& symbol : old_symbols)
    EXPECT_EQ(row_of(model, symbols, symbol), row_of(old_model, old_symbols, symbol)) << symbol;
  EXPECT_EQ(model.at("mel.mean"), old_model.at("mel.mean"));
  EXPECT_TRUE(say("A box!", {"--speaker", "bob"}, "tuned").is(0));
}

TEST_F(VoiceTraining, FineTuningMayChangeTheLanguageButNotTheFeatures) {
  ASSERT_TRUE(train_voice().is(0));
  EXPECT_TRUE(fine_tune({"audio.n_mels=40"}).is(2, {"audio.n_mels is 40", "trained with 20"}));
  add_baker_corpus();
  const Words baker{"--init-from", "run", "data.root=baker", "data.format=baker", "text.language=zh"};
  ASSERT_TRUE(train_voice(baker, "tuned").is(0, {"new rows"}));
  EXPECT_TRUE(say("你好。", {}, "tuned").is(0));
}

TEST_F(VoiceTraining, EvaluationSaysHowManyStopAndHowEachSpeakerDoes) {
  ASSERT_TRUE(train_voice(add_corpus_of_two_speakers()).is(0));
  set_stop_bias(-100);
  const Json metrics = json_of({"evaluate", "run"}).at("metrics");
  EXPECT_NEAR(metrics.at("focus").get<double>(), logged("valid_focus").back(), 1e-6);
  EXPECT_EQ(metrics.at("stopped"), 0);
  set_stop_bias(100);
  const Json stopping = json_of({"evaluate", "run"}).at("metrics");
  EXPECT_EQ(stopping.at("stopped"), 1);
  EXPECT_EQ(stopping.at("well_timed"), 0);
  const std::string table = run({"evaluate", "run"}).output;
  EXPECT_TRUE(contains(table, "ann") && contains(table, "bob")) << table;
  EXPECT_TRUE(run({"evaluate", "run", "--split", "test"}).is(2, {"no test split", "data.test"}));
  EXPECT_TRUE(run({"evaluate", "run", "--out", "report"}).is(2, {"are for deepxi models"}));
}

}  // namespace
}  // namespace sonant::test
