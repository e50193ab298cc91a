#include "support/files.h"
#include "support/op_check.h"
#include "tagger/recipe.h"
#include "train/setup.h"
#include "train/step.h"

namespace sonant::tagger {
namespace {

SUITE_ON_EACH_DEVICE(TaggerSteps);

// Untrained, on sentences that each have three more words than the one before, with pretrained vectors.
std::unique_ptr<Recipe> tiny_tagger(Device device, const std::string& setting = "train.accumulate=1") {
  const test::TemporaryFolder folder;
  std::string sentence, rows;
  for (int item = 0; item < 8; ++item)
    rows += (sentence += "Ann B-PER\nLee I-PER\nof" + std::string(item, 'f') + " O\n") + "\n";
  test::write_bytes(folder / "train.txt", rows + "Rome B-LOC\n");
  test::write_bytes(folder / "valid.txt", sentence);
  Config config = Config::from_text(
      "{recipe: tagger, model: {embedding: 16, lstm: 16, layers: 2}, train: {learning_rate: 1e-5, batch_size: 3}}",
      "tiny");
  config.apply_overrides({"data.root=" + folder.path().string(), setting,
                          "data.vectors=" + test::write_bytes(folder / "vectors", "ann 1 2 3\nof 0 1 0\n").string()});
  std::unique_ptr<Recipe> recipe = make_recipe(config);
  Findings findings;
  EXPECT_EQ(recipe->read_corpus(CacheUse::fill, findings).lengths.size(), 9);
  recipe->build_model();
  place_model(*recipe, device, nullptr);
  return recipe;
}

std::vector<StepResult> take_steps(const std::unique_ptr<Recipe>& recipe) {
  StepRunner runner(*recipe);
  std::vector<StepResult> results;
  for (const std::vector<Index>& items :
       std::vector<std::vector<Index>>{{3, 1}, {3, 8}, {4}, {2, 3}, {7, 4, 0}, {3, 0}, {4}, {7, 6, 5}, {2, 7, 1}}) {
    const Step step = runner.stage(make_step(*recipe, std::ssize(results), items));
    runner.start(step);
    results.push_back(runner.finish());
  }
  return results;
}

TEST_P(TaggerSteps, ReplayedOrSplitOnesMatchTheCpusAsShapesChange) {
  const double tolerance = GetParam().precision == Precision::bf16 ? 3e-2 : 1e-3;
  const std::vector<StepResult> expected = take_steps(tiny_tagger(cpu));
  for (const char* parts : {"train.accumulate=1", "train.accumulate=3"}) {
    const std::vector<StepResult> found = take_steps(tiny_tagger(GetParam(), parts));
    for (std::size_t step = 0; step < expected.size(); ++step) {
      EXPECT_NEAR(found[step].gradient_norm / expected[step].gradient_norm, 1, tolerance) << step;
      EXPECT_NEAR(found[step].losses[0].second / expected[step].losses[0].second, 1, tolerance) << step;
    }
  }
}

TEST_P(TaggerSteps, EvenAnUntrainedModelSpellsWholeSpansAloneOrInABatch) {
  const std::unique_ptr<Recipe> recipe = tiny_tagger(GetParam());
  const Model& model = recipe_as<Tagger>(*recipe, "tagger").model();
  std::vector<TaggedSentence> sentences(12);
  for (std::size_t place = 1; place < sentences.size(); ++place)
    (sentences[place] = sentences[place - 1]).words.emplace_back(place % 3 == 0 ? "Ann" : "unseen");
  const std::vector<Prediction> together = model.predict(sentences, {.wants_confidences = true});
  Index spans = 0;
  for (std::size_t place = 0; place < sentences.size(); ++place) {
    const std::vector<std::string> labels = model.labels_of(together[place]), tags = to_bioes(labels);
    for (std::size_t token = 0; token < labels.size(); ++token)
      EXPECT_EQ(model.tags.find(tags[token]), together[place].tags[token]);
    EXPECT_EQ(model.predict({&sentences[place], 1})[0].tags, together[place].tags);
    spans += std::ssize(spans_of(labels));
  }
  EXPECT_GT(spans, 0);
}

}  // namespace
}  // namespace sonant::tagger
