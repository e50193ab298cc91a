#include <nlohmann/json.hpp>

#include "cli/workspace.h"
#include "support/source_tree.h"

namespace sonant::test {
namespace {

using Commands = Workspace;

TEST_F(Commands, EachHasHelpWithAnExample) {
  const Outcome overview = run({"--help"});
  EXPECT_TRUE(overview.is(0));
  for (const fs::path& file : fs::directory_iterator(in_source_tree("apps"))) {
    const std::string command = file.stem();
    if (file.extension() != ".cpp" || command == "main") continue;
    EXPECT_TRUE(contains(overview.output, "\n  " + command + " ")) << command;
    const Outcome help = run({command, "--help"});
    EXPECT_TRUE(help.is(0));
    EXPECT_TRUE(contains(help.output, "Example:\n  sonant " + command + " ")) << help.output;
  }
}

TEST_F(Commands, AWrongCallPointsToTheHelp) {
  EXPECT_TRUE(run({}).is(2, {"Usage:"}));
  EXPECT_TRUE(run({"trian"}).is(2, {"there is no command 'trian'", "sonant --help"}));
  EXPECT_TRUE(run({"train", "tiny.yaml"}).is(2, {"--out is required", "sonant train --help"}));
  EXPECT_TRUE(train({}, "").is(2, {"--out"}));
  EXPECT_TRUE(run({"evaluate", "run", "--split", "train"}).is(2, {"--split", "valid", "test"}));
}

TEST_F(Commands, APathMayHoldSpacesOrBeACommandsName) {
  ASSERT_TRUE(train({}, "my run").is(0));
  add_speech("train/a b.wav");
  EXPECT_TRUE(run({"enhance", "my run", "train", "--out", "score"}).is(0));
  EXPECT_EQ(files_in("score"), Words{"a b.wav"});
}

TEST_F(Commands, CudaNeverFallsBackAndNamesWhatIsMissing) {
  ASSERT_TRUE(train().is(0));
  for (const Words& command : std::vector<Words>{{"train", "tiny.yaml", "--out", "other"},
                                                 {"evaluate", "run"},
                                                 {"enhance", "run", "corpus/val_noise", "--out", "other"},
                                                 {"bench", "resnet-b8"},
                                                 {"doctor"}}) {
    const Outcome outcome = run(command + Words{"--device", "cuda"});
    EXPECT_TRUE(outcome.is(2, {"--device cuda: ", "--device cpu"}));
    const std::string& line = outcome.messages;
    EXPECT_EQ(line.find('\n'), line.size() - 1) << line;
    EXPECT_TRUE(contains(line, "built without CUDA") || contains(line, "NVIDIA driver") ||
                contains(line, "no NVIDIA card"))
        << line;
  }
  EXPECT_TRUE(run({"resume", "run", "--device", "cuda"}).is(2, {"--device cuda: "}));
  EXPECT_FALSE(fs::exists(at("other")));
}

TEST_F(Commands, AutoSaysWhyItUsesTheCpu) {
  EXPECT_TRUE(train().is(0, {"using the CPU, because ", "device: cpu (1 thread"}));
  EXPECT_TRUE(train({"--device", "gpu"}, "other").is(2, {"--device gpu", "auto, cpu, cuda or cuda:N"}));
}

TEST_F(Commands, DoctorListsVersionsAndTheDevice) {
  const Outcome outcome = run({"doctor"});
  EXPECT_TRUE(outcome.is(0));
  for (const char* phrase : {"libsndfile", "CUDA", "device     cpu", "self-test  not run"})
    EXPECT_TRUE(contains(outcome.output, phrase)) << outcome.output;
}

TEST_F(Commands, BenchReportsItsFourFigures) {
  const Json report = json_of({"bench", "resnet-b8", "--repeats", "1"});
  EXPECT_EQ(report.at("parameters"), 1'949'953);
  EXPECT_GT(report.at("peak_mib"), 0);
  const double frames = report.at("items_per_s").get<double>() * report.at("step_ms").get<double>() / 1000;
  EXPECT_NEAR(frames, 8 * 750, 60);
  EXPECT_TRUE(run({"bench", "resnet"}).is(2, {"resnet-b8"}));
  EXPECT_TRUE(contains(run({"bench"}).output, "resnet-b8\nresnet-b64\n"));
}

}  // namespace
}  // namespace sonant::test
