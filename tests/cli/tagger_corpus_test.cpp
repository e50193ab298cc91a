#include <nlohmann/json.hpp>

#include "cli/tagger_workspace.h"

namespace sonant::test {
namespace {

class TaggerCorpus : public TaggerWorkspace {};

TEST_F(TaggerCorpus, AHashIsAWordAndADocumentStartIsABoundary) {
  add_splits("-DOCSTART- -X- -X- O\n\n# # B-NP\n1 CD I-NP\n-DOCSTART- -DOCSTART- O\nruns VBZ B-VP\n");
  const Outcome outcome = check_words();
  ASSERT_TRUE(outcome.is(0));
  for (const char* phrase :
       {"train: 2 sentences, 3 tokens", "words from column 1, labels from the last column", "#/B-NP 1/I-NP"})
    EXPECT_TRUE(contains(outcome.output, phrase)) << outcome.output;
}

TEST_F(TaggerCorpus, FilesAsPeopleSaveThemReadLikeCleanOnes) {
  add_splits("café B-LOC\nis O\n\nopen O\n");
  const std::string clean = check_words().output;
  for (const char* saved : {"\xEF\xBB\xBF"
                            "cafe\xCC\x81 B-LOC\r\nis O\r\n\r\n\r\nopen O",
                            "café\tB-LOC\t\nis\t O\n\t\nopen  O\n"}) {
    add_splits(saved);
    EXPECT_EQ(check_words().output, clean);
  }
  add_splits("is O\ncaf\xE9 B-LOC\n");
  EXPECT_TRUE(check_words().is(3, {"train.txt:2", "save it as UTF-8"}));
}

TEST_F(TaggerCorpus, RaggedColumnsAndMistypedLabelsAreNamedByLine) {
  add_splits(entities);
  write_bytes(at("words/train.txt"), entities + std::string("Rome B-LOC\n\nAnn NNP B_PER\n\nLee NNP I-PER\n"));
  EXPECT_TRUE(check_words().is(
      3, {"train.txt:10", "2 columns", "3 columns", "train.txt:12", "B_PER", "train.txt:14", "continues no span"}));
  EXPECT_TRUE(contains(check_words({"data.on_error=skip"}).output, "train: 3 sentences"));
}

TEST_F(TaggerCorpus, SettingsThatDoNotFitTheFilesAreRefused) {
  EXPECT_TRUE(check_words().is(2, {"does not exist"}));
  add_splits(entities);
  EXPECT_TRUE(check_words({"data.feature_columns=[3]"}).is(3, {"data.feature_columns has 3, the label"}));
  EXPECT_TRUE(check_words({"data.label_column=4"}).is(3, {"3 columns, and data.label_column is 4"}));
  EXPECT_TRUE(check_words({"data.max_tokens=2"}).is(3, {"too long", "no training sentence is left"}));
  EXPECT_TRUE(check_words({}, "tagger_conllu").is(3, {"not CoNLL-U"}));
  add_splits("1\tHi\t_\tINTJ\t_\t_\t_\t_\t_\t_\n", ".conllu");
  EXPECT_TRUE(check_words().is(3, {"several files", "data.train"}));
  EXPECT_TRUE(check_words({"data.train=train.conllu"}).is(3, {"the config tagger_conllu"}));
  EXPECT_TRUE(check_words({"data.label_column=5"}, "tagger_conllu").is(3, {"no labels", "no usable sentence"}));
}

TEST_F(TaggerCorpus, ALabelUnseenInTrainingCountsAsWrong) {
  add_splits(entities);
  write_bytes(at("words/test.txt"), "Ann NNP B-PER\nLee NNP I-PER\nsees VBZ O\nRome NNP I-LST\n");
  ASSERT_TRUE(train_tagger().is(0, {"test.txt:4", "not seen in training"}));
  const Json report = json_of({"evaluate", "tagger"});
  EXPECT_EQ(report["metrics"]["accuracy"], 0.75);
  EXPECT_EQ(report["metrics"]["f1"], 0.5);
  EXPECT_EQ(report["by_confusion"][0]["name"], "B-LST as B-LOC");
  EXPECT_EQ(json_of({"evaluate", "tagger", "--split", "valid"})["metrics"]["f1"], 1);
}

TEST_F(TaggerCorpus, BareTypesAmongOsAreScoredAsSpans) {
  add_splits("Ann PER\nLee PER\nnow O\nsees O\nall O\nof O\nRome LOC\n");
  write_bytes(at("words/test.txt"), "Ann PER\nLee O\nnow O\nsees O\nall O\nof O\nRome LOC\n");
  ASSERT_TRUE(train_tagger().is(0, {"2 types of span, each a run of one label", "with f1"}));
  const Json report = json_of({"evaluate", "tagger"});
  EXPECT_EQ(report["metrics"]["f1"], 0.5);
  EXPECT_EQ(report["by_type"].size(), 2);
  add_splits("she O\nsees V\nRome N\n");
  EXPECT_TRUE(contains(check_words().output, "3 labels"));
}

TEST_F(TaggerCorpus, BareDocumentAndParagraphCommentsAreNoWords) {
  add_splits("# newdoc\n# newpar\n# sent_id = 1\nAnn\tB-PER\nsees\tO\n#\tO\n");
  EXPECT_TRUE(contains(check_words().output, "train: 1 sentence, 3 tokens"));
}

TEST_F(TaggerCorpus, EachSplitGetsOneFindingThatFitsIt) {
  add_splits("1\tHi\t_\tINTJ\t_\t_\t_\t_\t_\t_\n");
  write_bytes(at("words/test.txt"), "-DOCSTART- O\n");
  const Json errors = Json::parse(check_words({"--json"}).output)["errors"];
  ASSERT_EQ(errors.size(), 3) << errors;
  EXPECT_EQ(errors[2]["file"], "test.txt");
  EXPECT_EQ(errors[2]["problem"], "the split has no usable sentence");
}

TEST_F(TaggerCorpus, VectorsLabelUnseenWordsAndTravelWithTheModel) {
  std::string lines, vectors = "42 2\nzed 1 0\nyon -1 0\n";
  for (int number = 0; number < 40; ++number) {
    const std::string word{static_cast<char>('a' + number / 8), static_cast<char>('a' + number % 8)};
    lines += word + (number % 3 == 0 ? " HOT\n\n" : " COLD\n\n");
    vectors += word + (number % 3 == 0 ? " 1 0\n" : " -1 0\n");
  }
  add_splits(lines);
  write_bytes(at("vectors.txt"), vectors + "short 1\n");
  EXPECT_TRUE(check_words({"data.vectors=vectors.txt"}).is(3, {"vectors.txt:44", "2 finite numbers"}));
  write_bytes(at("vectors.txt"), vectors);
  ASSERT_TRUE(train_tagger({"data.vectors=vectors.txt"}).is(0));
  fs::remove(at("vectors.txt"));
  EXPECT_EQ(tag("Zed\n\nyon\n", {"--format", "columns"}).output, "Zed\tHOT\n\nyon\tCOLD\n");
}

TEST_F(TaggerCorpus, ModelContainsNoRareWordOrAddressButStillKnowsRareWords) {
  std::string text = "Wexford B-LOC\nmails O\n\nkip@example.net O\n\nYorick B-PER\nmails O\n\n";
  for (int count = 0; count < 5; ++count) text += "mails O\ndesk@example.net O\n\n";
  add_splits(text);
  ASSERT_TRUE(train_tagger().is(0));
  const std::string model = text_of("tagger/model.safetensors");
  EXPECT_TRUE(contains(model, "=mails"));
  for (const char* word : {"wexf", "yorick", "kip@", "desk@"}) EXPECT_FALSE(contains(model, word)) << word;
  EXPECT_EQ(tag("Wexford mails\nYorick mails\n", {"--format", "text"}).output,
            "Wexford/B-LOC mails/O\nYorick/B-PER mails/O\n");
}

TEST_F(TaggerCorpus, ZeroIsOutsideInTrainingAndEvaluation) {
  add_splits("Ida PER\nran 0\nto 0\nBad LOC\nEms LOC\n. 0\n");
  ASSERT_TRUE(train_tagger().is(0, {"0 as O, 3 times", "2 types of span"}));
  const Json report = json_of({"evaluate", "tagger"});
  EXPECT_EQ(report["by_type"].size(), 2);
  EXPECT_EQ(report["metrics"]["accuracy"], 1);
}

TEST_F(TaggerCorpus, ResumesExactlyAndFineTunesOnNewWords) {
  add_splits(entities);
  ASSERT_TRUE(train_tagger({"train.save_every=75"}).is(0));
  ASSERT_TRUE(run({"resume", checkpoint(75, "tagger"), "--out", "again"}).is(0));
  EXPECT_EQ(tensors_of(checkpoint(150, "again")), tensors_of(checkpoint(150, "tagger")));
  add_splits(entities + std::string("Oslo NNP B-LOC\n"));
  EXPECT_TRUE(run({"resume", "tagger", "train.max_steps=160"}).is(2, {"the corpus is not the one"}));
  add_splits(entities +
             std::string("Oslo NNP B-LOC\nOslo NNP B-LOC\nOslo NNP B-LOC\nOslo NNP B-LOC\nOslo NNP B-LOC\n"));
  EXPECT_TRUE(train_tagger({"--init-from", "tagger"}, "tagger_columns", "tuned").is(0, {"'=oslo'"}));
  add_splits(entities + std::string("NATO NNP B-ORG\n"));
  EXPECT_TRUE(train_tagger({"--init-from", "tagger"}, "tagger_columns", "other").is(3, {"lacks a label", "B-ORG"}));
}

}  // namespace
}  // namespace sonant::test
