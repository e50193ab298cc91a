// tests/tiny/format1 holds files that an earlier release wrote. They are never made again: the program has to fit them.

#include <nlohmann/json.hpp>

#include <cmath>

#include "cli/tiny_workspace.h"
#include "core/tensor.h"
#include "io/safetensors.h"

namespace sonant::test {
namespace {

class StoredFiles : public TinyWorkspace {
 protected:
  static std::string stored(const std::string& recipe, const std::string& kind) {
    return "tiny/format1/" + recipe + "-" + kind + ".safetensors";
  }
  Json expected_of(const std::string& recipe) const {
    return Json::parse(text_of("tiny/format1/expected.json")).at(recipe);
  }
  static void expect_close(double found, double expected, const std::string& what) {
    EXPECT_NEAR(found, expected, 1e-3 * std::max(std::abs(expected), 0.1)) << what;
  }
};

SUITE_FOR_EACH_RECIPE(StoredWork, StoredFiles);

TEST_P(StoredWork, AModelRunsWithNoneOfThePathsThatItWasTrainedWith) {
  const Json expected = expected_of(GetParam());
  const Words command = expected.at("command");
  const Outcome outcome =
      run(Words{command[0], stored(GetParam(), "model")} + Words(command.begin() + 1, command.end()));
  ASSERT_TRUE(outcome.is(0));
  if (expected.contains("text")) {
    EXPECT_EQ(outcome.output, expected.at("text").get<std::string>());
  } else {
    double energy = 0;
    for (const float sample : read_audio(at("out/s0.wav")).samples) energy += sample * sample;
    EXPECT_NEAR(energy / expected.at("energy").get<double>(), 1, 0.02);
  }

  const Json metrics =
      json_of(Words{"evaluate", stored(GetParam(), "model")} + Words(expected.at("data"))).at("metrics");
  for (const auto& metric : expected.at("metrics").items())
    expect_close(metrics.at(metric.key()), metric.value(), metric.key());
}

TEST_P(StoredWork, ACheckpointGoesOnAsItDidThen) {
  const Json expected = expected_of(GetParam());
  ASSERT_TRUE(
      run(Words{"resume", stored(GetParam(), "checkpoint"), "--out", "run"} + Words(expected.at("data"))).is(0));
  const std::vector<double> found = logged("loss"), losses = expected.at("losses");
  ASSERT_EQ(found.size(), losses.size());
  for (std::size_t step = 0; step < losses.size(); ++step) expect_close(found[step], losses[step], "loss");
}

TEST_P(StoredWork, ANewerFormatIsRefusedByName) {
  const SafetensorsFile file(at(stored(GetParam(), "checkpoint")));
  Metadata metadata = file.metadata();
  ASSERT_EQ(std::exchange(metadata.at("sonant_format"), "2"), "1");
  write_safetensors(at("new.safetensors"), file.tensors(), metadata);
  for (const Words& command : {Words{"evaluate", "new.safetensors"}, Words{"resume", "new.safetensors", "--out", "run"},
                               training(GetParam(), {"--init-from", "new.safetensors"})})
    EXPECT_TRUE(run(command).is(3, {"new.safetensors has format version 2", "use a newer Sonant"}));
}

TEST_F(StoredFiles, DiscriminatorsKeepTheirNamesAndShapes) {
  ASSERT_TRUE(run(training("hifigan", {"train.max_steps=1"})).is(0));
  const SafetensorsFile file(at(checkpoint(1)));
  std::string listing;
  for (const auto& [name, tensor] : file.tensors()) {
    if (name.starts_with("discriminator.")) listing += name + " " + shape_text(tensor.shape) + "\n";
  }
  EXPECT_EQ(listing, text_of("tiny/format1/hifigan-discriminators.txt"));
}

}  // namespace
}  // namespace sonant::test
