#include <cmath>

#include "deepxi/enhance_files.h"
#include "support/audio_files.h"
#include "support/files.h"
#include "support/op_check.h"
#include "train/setup.h"
#include "train/trainer.h"

namespace sonant::deepxi {
namespace {

SUITE_ON_EACH_DEVICE(WholeRuns);

constexpr Index rate = 16'000;

struct RunResult {
  std::vector<float> weights, enhanced;
  double best_score = 0, evaluated_score = 0;
};

// The lengths differ, so batches change shape, and the last of each epoch is short.
void write_corpus(const fs::path& root) {
  for (int clip = 0; clip < 7; ++clip) {
    test::write_audio(root / "train_clean_speech" / (std::to_string(clip) + ".wav"),
                      test::speech_like(1700 + 311 * clip, rate, clip), rate);
  }
  test::write_audio(root / "train_noise/hiss.wav", test::noise_like(3000, 1), rate);
  test::write_audio(root / "val_clean_speech/v_hiss_0dB.wav", test::speech_like(9600, rate, 9), rate);
  test::write_audio(root / "val_noise/v_hiss_0dB.wav", test::noise_like(9600, 2), rate);
  test::write_audio(root / "input.wav", test::speech_like(12'000, 24'000, 10), 24'000);
}

RunResult train_and_use(const fs::path& root, const std::string& target, Device device) {
  Config config = Config::from_text(
      "{recipe: deepxi, audio: {window: 128, hop: 64}, model: {blocks: 2, width: 16, bottleneck: 8},"
      " train: {max_steps: 18, batch_size: 3, eval_every: 9}}",
      "tiny");
  config.apply_overrides({"model.target=" + target, "data.root=" + root.string(), "data.cache=" + root.string()});
  const std::unique_ptr<Recipe> recipe = make_recipe(config);
  Findings findings;
  const CorpusSummary corpus = recipe->read_corpus(CacheUse::fill, findings);
  recipe->build_model();
  place_model(*recipe, device, nullptr);

  const test::TemporaryFolder folder;
  const RunFolder run(folder / "run");
  const FileLock lock = run.lock();
  EXPECT_EQ(Trainer(*recipe, corpus, run, nullptr).run(run.metrics()), ExitStatus::done);
  enhance_files(*recipe, {root / "input.wav"}, folder.path());
  return {recipe->parameters.weights().values(), test::read_audio(folder / "input.wav").samples,
          ModelFile(run.model()).number("score").value(),
          find_metric(recipe->evaluate().overall.metrics, "si_sdr").value()};
}

TEST_P(WholeRuns, EndWhereTheCpusDo) {
  const test::TemporaryFolder corpus;
  write_corpus(corpus.path());
  const double tolerance = GetParam().is_cpu() ? 0 : GetParam().precision == Precision::bf16 ? 3e-2 : 1e-3;
  const double in_decibels = 20 * std::log10(1 + tolerance);
  for (const char* target : {"xi", "mask"}) {
    SCOPED_TRACE(target);
    const RunResult expected = train_and_use(corpus.path(), target, cpu);
    const RunResult found = train_and_use(corpus.path(), target, GetParam());
    EXPECT_LE(test::relative_error(found.weights, expected.weights), tolerance);
    EXPECT_LE(test::relative_error(found.enhanced, expected.enhanced), tolerance);
    EXPECT_NEAR(found.best_score, expected.best_score, in_decibels);
    EXPECT_NEAR(found.evaluated_score, expected.evaluated_score, in_decibels);
  }
}

}  // namespace
}  // namespace sonant::deepxi
