#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdlib>

#include "cli/damage.h"
#include "cli/sample_corpora.h"
#include "support/source_tree.h"

// If `validate` passes, training does not fail because of the data.
namespace sonant::test {
namespace {

SUITE_ON_CORPORA(DamagedCorpus, sample_corpora());

Index rounds() {
  const char* asked = std::getenv("SONANT_TEST_ROUNDS");
  return asked != nullptr ? std::stoll(asked) : 6;
}

// JSON has null for a number that is not finite.
bool is_finite(const Json& numbers) {
  const Json leaves = numbers.flatten();
  return std::ranges::none_of(leaves, [](const Json& value) { return value.is_null(); });
}

// A finding names a file by its name, its folder's, or the id of the row that leads to it.
bool names(const Json& finding, const fs::path& file) {
  const std::string text = finding.dump(), stem = file.stem();
  const std::string place = finding.at("file"), folder = file.parent_path().filename();
  return contains(text, stem.substr(0, stem.find_first_of("-_"))) || contains(place, folder);
}

TEST(SampleCorpora, CoverEveryRecipe) {
  for (const fs::path& recipe : fs::directory_iterator(in_source_tree("recipes"))) {
    const auto is_its = [&](const SampleCorpus& corpus) { return corpus.name.starts_with(recipe.filename().string()); };
    EXPECT_TRUE(std::ranges::any_of(sample_corpora(), is_its)) << recipe;
  }
}

TEST_P(DamagedCorpus, IsNamedByValidateOrTrainsAndEvaluates) {
  for (Index round = 0; round < rounds(); ++round) {
    reset();
    Random random = Random(round).fork(GetParam().name);
    Words files = files_in("sample");
    std::erase_if(files, [&](const std::string& name) { return fs::is_directory(at("sample") / name); });
    random.shuffle(files);
    // Lists are few among the recordings, but have more ways to go wrong.
    if (round % 3 == 0)
      std::ranges::stable_partition(files, [](const fs::path& name) { return name.extension() != ".wav"; });
    files.resize(std::min<Index>(std::ssize(files), 1 + random.below(3)));
    std::string story = "round " + std::to_string(round);
    for (const std::string& name : files) story += "; " + name + ": " + damage(at("sample") / name, random);
    SCOPED_TRACE(story);

    Outcome checked = check({"--json"});
    if (checked.is(2, {"text.lexicon"}) || checked.is(3, {"lexicon.txt"}))
      continue;  // a setting, read before the corpus
    ASSERT_TRUE(checked.status == 0 || checked.status == 3) << checked.messages;
    const Json errors = Json::parse(checked.output).at("errors");
    EXPECT_EQ(checked.status == 0, errors.empty()) << checked.messages;
    const auto is_explained = [&](const Json& error) {
      return std::ranges::any_of(files, [&](const std::string& name) { return names(error, at("sample") / name); });
    };
    EXPECT_TRUE(errors.empty() || std::ranges::any_of(errors, is_explained)) << checked.messages;
    for (const Json& error : errors) EXPECT_NE(error.at("fix"), "") << error;
    if (!errors.empty() && check({"data.on_error=skip"}).status == 3) continue;

    const Outcome trained = learn({errors.empty() ? "data.on_error=stop" : "data.on_error=skip"});
    ASSERT_TRUE(trained.is(0, {"the best model"}));
    EXPECT_TRUE(contains(trained.messages, " 1 to an epoch") || contains(trained.messages, " 2 to an epoch"))
        << trained.messages;
    EXPECT_EQ(logged("skipped_steps"), std::vector<double>(2, 0));
    EXPECT_FALSE(contains(text_of("run/metrics.jsonl"), "null")) << text_of("run/metrics.jsonl");

    const Outcome scored = run({"evaluate", "run", "--json"});
    ASSERT_TRUE(scored.is(0));
    EXPECT_TRUE(is_finite(Json::parse(scored.output).at("metrics"))) << scored.output;
  }
}

}  // namespace
}  // namespace sonant::test
