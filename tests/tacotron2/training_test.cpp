#include "support/audio_files.h"
#include "support/files.h"
#include "support/op_check.h"
#include "train/setup.h"
#include "train/step.h"

namespace sonant::tacotron2 {
namespace {

SUITE_ON_EACH_DEVICE(TacotronSteps);

// Each item is longer than the one before, and the last have more tokens than one bucket holds.
void write_corpus(const fs::path& root) {
  std::string rows, text = "a hen";
  for (int item = 0; item < 8; ++item) {
    const std::string name = std::to_string(item) + ".wav";
    test::write_audio(root / name, test::speech_like(5000 + 2300 * item, 8000, item), 8000);
    rows += name + "|" + text + ".|" + (item % 2 == 0 ? "ann" : "bob") + "\n";
    text += " red fox";
  }
  test::write_bytes(root / "train.txt", rows);
  test::write_audio(root / "v.wav", test::speech_like(4000, 8000, 9), 8000);
  test::write_bytes(root / "valid.txt", "v.wav|a fox.|ann\n");
}

// The signs in an L1 loss and in Adam's first updates would blow bf16's rounding up, hence L2 and a low rate.
std::vector<StepResult> take_steps(const fs::path& root, Device device) {
  Config config = Config::from_text(
      "{recipe: tacotron2, data.format: filelist, audio: {sample_rate: 8000, fft_size: 256, window: 256, hop: 160, "
      "n_mels: 8}, model: {encoder: 16, prenet: 8, attention_lstm: 16, decoder_lstm: 16, attention: 8, postnet: 8, "
      "location_filters: 4, location_taps: 7, reduction: 2, encoder_layers: 1, postnet_layers: 2}, loss.mel: l2, "
      "train.learning_rate: 1e-5}",
      "tiny");
  config.apply_overrides({"data.root=" + root.string(), "data.cache=" + root.string()});
  const std::unique_ptr<Recipe> recipe = make_recipe(config);
  Findings findings;
  EXPECT_EQ(recipe->read_corpus(CacheUse::fill, findings).lengths.size(), 8);
  recipe->build_model();
  place_model(*recipe, device, nullptr);

  // Shapes come back with other values and lengths, before and after the inputs outgrow their buffers.
  const std::vector<std::vector<Index>> batches{{3, 1}, {3, 2}, {4},       {2, 3},    {7, 4, 0}, {3, 0},
                                                {4},    {1, 3}, {7, 6, 5}, {2, 7, 1}, {4},       {3, 2}};
  StepRunner runner(*recipe);
  std::vector<StepResult> results;
  for (const std::vector<Index>& items : batches) {
    const Step step = runner.stage(make_step(*recipe, std::ssize(results), items));
    runner.start(step);
    results.push_back(runner.finish());
  }
  return results;
}

TEST_P(TacotronSteps, ReplayedOnesMatchTheCpusAsShapesChange) {
  const test::TemporaryFolder corpus;
  write_corpus(corpus.path());
  const double tolerance = GetParam().is_cpu() ? 0 : GetParam().precision == Precision::bf16 ? 3e-2 : 1e-3;
  const std::vector<StepResult> expected = take_steps(corpus.path(), cpu),
                                found = take_steps(corpus.path(), GetParam());
  for (std::size_t step = 0; step < expected.size(); ++step) {
    SCOPED_TRACE(step);
    ASSERT_TRUE(found[step].is_finite);
    EXPECT_NEAR(found[step].gradient_norm / expected[step].gradient_norm, 1, tolerance);
    for (const auto& [name, loss] : expected[step].losses)
      EXPECT_NEAR(find_metric(found[step].losses, name).value() / loss, 1, tolerance) << name;
  }
}

}  // namespace
}  // namespace sonant::tacotron2
