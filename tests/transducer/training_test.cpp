#include <fmt/core.h>

#include "support/audio_files.h"
#include "support/files.h"
#include "support/op_check.h"
#include "train/setup.h"
#include "train/step.h"

namespace sonant::transducer {
namespace {

SUITE_ON_EACH_DEVICE(TransducerSteps);

// Untrained, on utterances that each are longer, and have a longer text, than the one before.
std::vector<StepResult> take_steps(Device device, std::vector<std::string> settings) {
  const test::TemporaryFolder folder;
  std::string rows;
  for (int item = 0; item < 6; ++item) {
    test::write_audio(folder / fmt::format("{}.wav", item), test::speech_like(300 + 900 * item, 8000, item), 8000);
    rows += fmt::format("{}.wav|{}\n", item, std::string("a bad deed by bob").substr(0, 1 + 3 * item));
  }
  test::write_bytes(folder / "train.txt", rows);
  test::write_audio(folder / "valid.wav", test::speech_like(800, 8000, 9), 8000);
  test::write_bytes(folder / "valid.txt", "valid.wav|ad\n");
  Config config = Config::from_text(
      "{recipe: transducer, data: {format: filelist, min_seconds: 0.01}, audio: {sample_rate: 8000, n_mels: 20, hop: "
      "80}, "
      "model: {encoder: 16, convolutions: 3, layers: 1, embedding: 8, joint: 12}, augment.time_masks: 5, "
      "train: {learning_rate: 1e-5, batch_size: 3}}",
      "tiny");
  settings.insert(settings.end(), {"data.root=" + folder.path().string(), "data.cache=" + (folder / "cache").string()});
  config.apply_overrides(settings);
  const std::unique_ptr<Recipe> recipe = make_recipe(config);
  Findings findings;
  EXPECT_EQ(recipe->read_corpus(CacheUse::fill, findings).lengths.size(), 6);
  recipe->build_model();
  place_model(*recipe, device, nullptr);

  StepRunner runner(*recipe);
  std::vector<StepResult> results;
  for (const std::vector<Index>& items :
       std::vector<std::vector<Index>>{{0}, {5, 2, 0}, {0}, {3, 1}, {5, 4, 1}, {0}, {5, 3, 2}, {5, 1, 0}, {4}}) {
    const Step step = runner.stage(make_step(*recipe, std::ssize(results), items));
    runner.start(step);
    results.push_back(runner.finish());
  }
  results.push_back({{recipe->validate().metrics[0]}, 1});
  return results;
}

TEST_P(TransducerSteps, ReplayedOrSplitOnesMatchTheCpusAsShapesChange) {
  const double tolerance = GetParam().precision == Precision::bf16 ? 3e-2 : 1e-3;
  for (std::vector<std::string> settings : {std::vector<std::string>{"train.accumulate=1"},
                                            {"model.two_way=false", "model.predictor=lstm", "train.accumulate=3"}}) {
    const std::vector<StepResult> found = take_steps(GetParam(), settings);
    settings.back() = "train.accumulate=1";
    const std::vector<StepResult> expected = take_steps(cpu, settings);
    for (std::size_t step = 0; step < expected.size(); ++step) {
      EXPECT_NEAR(found[step].gradient_norm / expected[step].gradient_norm, 1, tolerance) << step;
      EXPECT_NEAR(found[step].losses[0].second / expected[step].losses[0].second, 1, tolerance) << step;
    }
  }
}

}  // namespace
}  // namespace sonant::transducer
