#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/tiny_workspace.h"
#include "io/safetensors.h"

namespace sonant::test {
namespace {

class BestModel : public TinyWorkspace {
 protected:
  std::string read_metadata(const std::string& key, const std::string& run = "run") const {
    return SafetensorsFile(at(run + "/model.safetensors")).metadata().at(key);
  }
};

SUITE_FOR_EACH_RECIPE(BestModelOfEachRecipe, BestModel);

TEST_P(BestModelOfEachRecipe, OmitsPathsAndIsKeptIfFineTuningDoesNotImproveIt) {
  ASSERT_TRUE(run(training(GetParam())).is(0));
  EXPECT_FALSE(contains(text_of("run/model.safetensors"), folder.path().filename()));
  const Json initial = json_of({"evaluate", "run/model.safetensors"});

  // These steps cannot move a weight. Only batch norm's statistics change, and the vocoder has a single stage.
  Words settings{"--init-from", "run", "train.learning_rate=1e-30", "train.max_steps=1"};
  if (GetParam() == "hifigan") settings.push_back("loss.spectral_steps=0");
  const Outcome outcome = run(training(GetParam(), settings, "tuned"));
  ASSERT_TRUE(outcome.is(0, {"validation at step 0"}));
  EXPECT_EQ(read_metadata("initial_score", "tuned"), read_metadata("score"));
  if (GetParam() == "tacotron2") return;
  EXPECT_EQ(read_metadata("step", "tuned"), "0");
  EXPECT_TRUE(outcome.is(0, {"warning: the model is no better than the initial model"}));
  const Outcome evaluated = run({"evaluate", "tuned", "--json"});
  EXPECT_TRUE(evaluated.is(0, {"warning: the model is no better than the initial model"}));
  EXPECT_EQ(Json::parse(evaluated.output).at("beats_baseline"), false);
  EXPECT_EQ(Json::parse(evaluated.output).at("metrics"), initial.at("metrics"));
}

TEST_F(BestModel, EnhancerIsComparedWithUnprocessedInput) {
  const std::string warning = "warning: the model is no better than the unprocessed input";
  const Words nearly_clean{"data.min_snr=60", "data.max_snr=60"};
  EXPECT_TRUE(run(training("deepxi", nearly_clean)).is(0, {warning}));
  EXPECT_TRUE(run({"evaluate", "run"}).is(0, {warning}));

  const Outcome useful =
      run(training("deepxi", {"data.min_snr=-5", "data.max_snr=-5", "train.max_steps=30"}, "useful"));
  EXPECT_FALSE(contains(useful.messages, warning)) << useful.messages;
  EXPECT_EQ(json_of({"evaluate", "useful"}).at("beats_baseline"), true);
}

TEST_F(BestModel, IsScoredAgainWhenValidationChanges) {
  ASSERT_TRUE(run(training("deepxi", {"data.min_snr=20", "data.max_snr=20"})).is(0));
  const Words settings{"train.max_steps=30", "data.min_snr=-10", "data.max_snr=-10"};
  ASSERT_TRUE(run(Words{"resume", "run"} + settings).is(0, {"the best model, of step 4, was scored again"}));
  const double score = std::stod(read_metadata("score"));
  EXPECT_NEAR(score, json_of({"evaluate", "run"}).at("metrics").at("si_sdr"), 1e-3);
  EXPECT_GE(score, logged("valid_si_sdr").back());
  EXPECT_FALSE(contains(run({"resume", "run", "train.max_steps=31"}).messages, "scored again"));
}

TEST_F(BestModel, ScoreOfEarlierReleaseIsNotCompared) {
  ASSERT_TRUE(run(training("tacotron2", {"train.keep_every=2", "train.eval_every=2", "train.max_steps=2"})).is(0));
  for (const std::string& name : {std::string("run/model.safetensors"), checkpoint(2)}) {
    const SafetensorsFile file(at(name));
    Metadata metadata = file.metadata();
    metadata.erase("validation_hash");
    metadata["score"] = metadata["best_score"] = "0.001";
    write_safetensors(at(name), file.tensors(), metadata);
  }
  ASSERT_TRUE(run({"resume", "run", "train.max_steps=4"}).is(0, {"was scored again"}));
  EXPECT_DOUBLE_EQ(std::stod(read_metadata("score")), std::ranges::min(logged("valid_voice_error")));
}

TEST_F(BestModel, RestartOnAnotherCorpusRenamesIt) {
  ASSERT_TRUE(run(training("tagger")).is(0));
  const std::string earlier_model = text_of("run/model.safetensors");
  fs::remove(at(checkpoint(4)));
  write_bytes(at("tiny/words/train.txt"), text_of("tiny/words/train.txt") + "\nZed B-PER\nran O\n");
  ASSERT_TRUE(run(training("tagger", {"--resume"})).is(0, {"renamed to run/earlier-model-1.safetensors"}));
  EXPECT_TRUE(text_of("run/earlier-model-1.safetensors") == earlier_model);
  EXPECT_FALSE(text_of("run/model.safetensors") == earlier_model);
}

TEST_F(BestModel, HasFiniteWeights) {
  EXPECT_TRUE(run(training("tagger", {"train.learning_rate=1e39"})).is(1, {"there is no best model"}));
  EXPECT_FALSE(fs::exists(at("run/model.safetensors")));
}

TEST_F(BestModel, VocoderIsAdversarialAndLeavesDiscriminatorsToCheckpoints) {
  const Words settings{"loss.spectral_steps=6", "loss.mel_weight=0", "train.max_steps=7", "train.eval_every=1",
                       "train.schedule=constant"};
  ASSERT_TRUE(run(training("hifigan", settings)).is(0));
  EXPECT_EQ(read_metadata("step"), "7");
  EXPECT_FALSE(contains(text_of("run/model.safetensors"), "\"discriminator."));

  ASSERT_TRUE(run(training("hifigan", {"--init-from", "run", "train.max_steps=1"}, "tuned")).is(0));
  const Tensors tuned = tensors_of(checkpoint(1, "tuned"));
  for (const auto& [name, values] : tensors_of(checkpoint(7))) {
    if (name.starts_with("discriminator.")) {
      EXPECT_TRUE(tuned.at(name) == values) << name;
    }
  }
}

TEST_F(BestModel, SpectralVocoderIsOnlyBaselineOfAdversarialFineTuning) {
  ASSERT_TRUE(run(training("hifigan", {"train.max_steps=2"})).is(0));
  const Words settings{"--init-from", "run", "loss.spectral_steps=0", "train.learning_rate=1e-30", "train.max_steps=1"};
  ASSERT_TRUE(run(training("hifigan", settings, "tuned")).is(0, {"no better than the initial model"}));
  EXPECT_EQ(read_metadata("step", "tuned"), "1");
}

TEST_F(BestModel, LfsPointerIsIdentified) {
  write_bytes(at("model.safetensors"),
              "version https://git-lfs.github.com/spec/v1\noid sha256:" + std::string(64, 'a') + "\nsize 912\n");
  EXPECT_TRUE(run({"evaluate", "model.safetensors"}).is(3, {"Git LFS pointer", "git lfs pull"}));
}

}  // namespace
}  // namespace sonant::test
