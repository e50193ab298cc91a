#include "cli/workspace.h"
#include "support/source_tree.h"

namespace sonant::test {
namespace {

using ShippedConfigs = Workspace;

TEST_F(ShippedConfigs, InitListsAndPrintsEveryFileOfTheFolder) {
  const Outcome listing = run({"init"});
  EXPECT_TRUE(listing.is(0));
  EXPECT_TRUE(contains(listing.output, "  A small causal enhancer that trains in minutes on two CPU cores\n"));
  for (const fs::path& file : fs::directory_iterator(in_source_tree("configs"))) {
    if (file.extension() != ".yaml") continue;
    const std::string name = file.stem();
    EXPECT_TRUE(contains(listing.output, "\n  " + name + " ")) << name;
    EXPECT_EQ(run({"init", name}).output, read_bytes(file));
  }
}

TEST_F(ShippedConfigs, AWrongNameListsTheRightOnes) {
  for (const Words& command : std::vector<Words>{{"init", "deepxi_smal"}, {"init", ""}, {"validate", "deepxi_smal"}}) {
    const Outcome outcome = run(command);
    EXPECT_TRUE(outcome.is(2, {"'" + command[1] + "'", "deepxi_small", "tagger_conllu"}));
    EXPECT_EQ(outcome.output, "");
  }
}

TEST_F(ShippedConfigs, AMissingCopyIsNotTakenForTheOriginal) {
  EXPECT_TRUE(run({"validate", "deepxi_small.yaml", "data.root=corpus"})
                  .is(2, {"there is no file deepxi_small.yaml", "write just deepxi_small"}));
}

TEST_F(ShippedConfigs, AFileHidesTheNameButARunFolderDoesNot) {
  const Words command{"train", "deepxi_small", "data.root=corpus", "model.blocks=1", "train.max_steps=1",
                      "--out", "deepxi_small", "--resume"};
  ASSERT_TRUE(run(command).is(0));
  EXPECT_TRUE(run(command).is(0));
  write_bytes(at("deepxi_resnet"), "recipe: mine\n");
  EXPECT_TRUE(run({"validate", "deepxi_resnet"}).is(2, {"there is no recipe 'mine'"}));
}

TEST_F(ShippedConfigs, TheirPathsAreRelativeToTheWorkingFolder) {
  write_bytes(at("speech/metadata.csv"), "a|Hello.\n");
  const Outcome outcome = run({"validate", "tacotron2_torchaudio_phonemes", "data.root=speech"});
  EXPECT_TRUE(contains(outcome.messages, fs::canonical(folder.path()) / "cmudict.dict")) << outcome.messages;
}

}  // namespace
}  // namespace sonant::test
