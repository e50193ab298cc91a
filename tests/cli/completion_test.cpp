#include "cli/workspace.h"

namespace sonant::test {
namespace {

class Completion : public Workspace {
 protected:
  std::string after(const Words& words) const {
    const Outcome outcome = run(Words{"--complete"} + words);
    EXPECT_TRUE(outcome.is(0));
    return outcome.output;
  }
};

TEST_F(Completion, OffersCommandsOptionsAndTheirValues) {
  EXPECT_EQ(after({"en"}), "enhance\n");
  EXPECT_EQ(after({"--v"}), "--version\n");
  EXPECT_EQ(after({"train", "tiny.yaml", "--in"}), "--init-from\n");
  EXPECT_EQ(after({"evaluate", "run", "--split", ""}), "valid\ntest\n");
  EXPECT_EQ(after({"doctor", "--device", "c"}), "cpu\ncuda\n");
  EXPECT_EQ(after({"bench", "--repeats", "3", "--json", "mha"}), "mhanet-b8\n");
}

TEST_F(Completion, OffersConfigsAndTheirKeys) {
  write_bytes(at("deepxi_small.yaml"), "");
  EXPECT_EQ(after({"init", "deepxi_sm"}), "deepxi_small\n");
  EXPECT_EQ(after({"train", "--out", "run", "deepxi_sm"}), "deepxi_small\ndeepxi_small.yaml\n");
  EXPECT_EQ(after({"train", "deepxi_small", "data.root=corpus", "train.max_st"}), "train.max_steps=\n");
  EXPECT_EQ(after({"validate", "tiny.yaml", "data.min_s"}), after({"validate", "deepxi_small", "data.min_s"}));
  EXPECT_TRUE(contains(after({"validate", "tiny.yaml", "data.min_s"}), "data.min_snr=\n"));
}

TEST_F(Completion, LeavesPathsAndMistakesToTheShell) {
  for (const Words& words : std::vector<Words>{{},
                                               {"trian", ""},
                                               {"enhance", ""},
                                               {"evaluate", "run", ""},
                                               {"train", "tiny.yaml", "--out", ""},
                                               {"train", "tiny.yaml", "data.root="},
                                               {"train", "missing.yaml", "train."}})
    EXPECT_EQ(after(words), "");
}

}  // namespace
}  // namespace sonant::test
