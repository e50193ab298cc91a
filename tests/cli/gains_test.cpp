#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "cli/workspace.h"
#include "io/npy.h"

namespace sonant::test {
namespace {

using Gains = Workspace;

TEST_F(Gains, WritesArraysThatAgreeWithTheGain) {
  ASSERT_TRUE(train({"model.target=xi", "model.causal=false"}).is(0));
  write_audio(at("long.wav"), noise_like(Index{2} * 256 * 2100, 1), rate, 2);
  write_audio(at("quiet.wav"), std::vector<float>(1000), rate);
  ASSERT_TRUE(run({"enhance", "run", "--gain", "wf", "--attenuation-limit", "12", "--write", "xi,mask,noise",
                   "long.wav", "quiet.wav", "--out", "out"})
                  .is(0));
  const NpyFile snr(at("out/long.xi.npy"));
  ASSERT_EQ(snr.shape(), (std::vector<Index>{2101, 2, 257}));
  const std::vector<float> decibels = snr.floats(), mask = NpyFile(at("out/long.mask.npy")).floats();
  for (std::size_t i = 0; i < mask.size(); i += 101)
    ASSERT_NEAR(mask[i], std::max(1 / (1 + std::pow(10, -decibels[i] / 10)), std::pow(10, -0.6)), 1e-5);
  EXPECT_EQ(NpyFile(at("out/quiet.noise.npy")).floats(), std::vector<float>(std::size_t{5} * 257));
  EXPECT_EQ(read_audio(at("out/quiet.wav")).samples, std::vector<float>(1000));
}

TEST_F(Gains, ALimitOfNothingChangesNothingAndWrongOnesAreRefused) {
  ASSERT_TRUE(train().is(0));
  add_noise("in.wav");
  const Words enhance{"enhance", "run", "in.wav", "--out", "out"};
  EXPECT_TRUE(run(enhance + Words{"--attenuation-limit", "-3"}).is(2, {"0 dB or more"}));
  EXPECT_TRUE(run(enhance + Words{"--gain", "best"}).is(2, {"mmse-stsa"}));
  EXPECT_TRUE(run(enhance + Words{"--gain", "wf,ibm"}).is(2, {"one --gain"}));
  EXPECT_FALSE(fs::exists(at("out")));
  ASSERT_TRUE(run(enhance + Words{"--gain", "ibm", "--attenuation-limit", "0"}).is(0));
  EXPECT_EQ(read_audio(at("out/in.wav")).samples, read_audio(at("in.wav")).samples);
}

TEST_F(Gains, EvaluateComparesThemAndWritesAReport) {
  add_test_pair("=a.wav", "=a_007_-5dB.wav");
  add_test_pair("b,\"c.wav", "b,\"c.wav");
  ASSERT_TRUE(train().is(0));
  const Json scores = json_of({"evaluate", "run", "--gain", "ibm,cwf", "--out", "report"});
  EXPECT_EQ(scores["by_gain"][0]["metrics"], scores["metrics"]);
  EXPECT_EQ(json_of({"evaluate", "run", "--gain", "ibm,cwf,ibm"})["by_gain"], scores["by_gain"]);
  EXPECT_NE(scores["by_gain"][1]["metrics"], scores["metrics"]);
  EXPECT_EQ(scores["by_gain"][1]["metrics"], json_of({"evaluate", "run"})["metrics"]);

  const std::string files = text_of("report/files.csv");
  EXPECT_EQ(std::ranges::count(files, '\n'), 5);
  EXPECT_TRUE(contains(files, "\n\"'=a_007_-5dB.wav\",ibm,\"'007\",-5,")) << files;
  EXPECT_TRUE(contains(files, "\n\"b,\"\"c.wav\",cwf,,,")) << files;
  EXPECT_TRUE(contains(text_of("report/conditions.csv"), "\ncwf,\"'007\",-5,1,"));
  EXPECT_TRUE(text_of("report/spectrograms/=a_007_-5dB.png").starts_with("\x89PNG"));
  EXPECT_NEAR(json_of({"score", "report/clean", "report/ibm"})["metrics"]["si_sdr"], scores["metrics"]["si_sdr"], 0.01);
  EXPECT_NEAR(json_of({"score", "report/clean", "report/noisy"})["metrics"]["stoi"], scores["baseline"]["stoi"], 1e-4);
  EXPECT_TRUE(run({"evaluate", "run", "--out", "corpus"}).is(2, {"corpus overlaps the input directory"}));
}

}  // namespace
}  // namespace sonant::test
