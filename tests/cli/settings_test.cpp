#include "cli/workspace.h"

namespace sonant::test {
namespace {

using Settings = Workspace;

TEST_F(Settings, AFaultInTheFileHasItsLineAndRule) {
  const auto with_lines = [&](const std::string& lines) {
    write_bytes(at("bad.yaml"), "recipe: deepxi\ndata.root: corpus\n" + lines);
    return run({"validate", "bad.yaml"});
  };
  EXPECT_TRUE(with_lines("train:\n  bacth_size: 8\n").is(2, {"bad.yaml:4", "train.bacth_size", "train.batch_size"}));
  EXPECT_TRUE(with_lines("train:\n  seed: 1\n  seed: 2\n").is(2, {"bad.yaml:5", "train.seed", "twice"}));
  EXPECT_TRUE(with_lines("train:\n  batch_size: eight\n").is(2, {"bad.yaml:4", "eight", "whole number"}));
  EXPECT_TRUE(with_lines("audio:\n  hop: 600\n").is(2, {"bad.yaml:4", "600", "larger than audio.window", "512"}));
}

TEST_F(Settings, AFaultOnTheCommandLineStartsNoRun) {
  EXPECT_TRUE(train({"train.bacth_size=8"}).is(2, {"the command line", "train.batch_size"}));
  EXPECT_TRUE(train({"train.accumulate=5"}).is(2, {"train.accumulate is 5", "batch of 4"}));
  EXPECT_TRUE(train({"recipe=deep"}).is(2, {"no recipe 'deep'", "deepxi"}));
  EXPECT_TRUE(train({"recipe="}).is(2, {"name no recipe", "deepxi"}));
  EXPECT_TRUE(train({"train.freeze=encoder"}).is(2, {"no weight matches 'encoder'", "blocks, output, stem"}));
  EXPECT_FALSE(fs::exists(at("run")));
}

TEST_F(Settings, AWrongCallPrintsNoResult) {
  const Outcome outcome = validate({"train.freeze=encoder", "--json"});
  EXPECT_TRUE(outcome.is(2, {"no weight matches 'encoder'"}));
  EXPECT_EQ(outcome.output, "");
}

TEST_F(Settings, AnyLineEndCountsLinesAlike) {
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    write_bytes(at("bad.yaml"), "# a comment" + end + "recipe: deepxi" + end + end + "sede: 1" + end);
    EXPECT_TRUE(run({"validate", "bad.yaml"}).is(2, {"bad.yaml:4", "sede"}));
  }
}

TEST_F(Settings, AWrongRootIsNamedAsSuch) {
  EXPECT_TRUE(validate({"data.root=korpus"}).is(2, {"data.root is ", "korpus, which does not exist"}));
  EXPECT_TRUE(validate({"data.root=tiny.yaml"}).is(2, {"is not a folder"}));
  EXPECT_TRUE(validate({"data.root="}).is(2, {"data.speech is not set", "data.root=FOLDER"}));
}

TEST_F(Settings, PathsAreRelativeToWhereTheyAreWritten) {
  write_bytes(at("configs/up.yaml"), "recipe: deepxi\ndata.root: ../corpus\n");
  EXPECT_TRUE(run({"validate", "configs/up.yaml"}).is(0));
  EXPECT_TRUE(run({"validate", "configs/up.yaml", "data.root=corpus"}).is(0));
  EXPECT_TRUE(run({"validate", "configs/up.yaml", "data.root=../corpus"}).is(2));
}

TEST_F(Settings, NoSizeOrRateIsALiteral) {
  ASSERT_TRUE(train({"audio.sample_rate=8000", "audio.window=100", "audio.hop=37", "model.width=5",
                     "model.bottleneck=3", "model.taps=4", "model.causal=false", "model.target=xi"})
                  .is(0));
  const Tensors model = tensors_of("run/model.safetensors");
  EXPECT_EQ(model.at("stem.weight").size(), 5 * 65);
  EXPECT_EQ(model.at("blocks.0.taps.weight").size(), 3 * 4 * 3);
  EXPECT_EQ(model.at("snr.mean").size(), 65);
  ASSERT_TRUE(run({"enhance", "run", "corpus/train_noise/n1.wav", "--out", "out"}).is(0));
  EXPECT_EQ(read_audio(at("out/n1.wav")).samples.size(), clip_samples);
}

}  // namespace
}  // namespace sonant::test
