#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/tagger_workspace.h"

namespace sonant::test {
namespace {

using testing::MatchesRegex;

class Tag : public TaggerWorkspace {};

std::string treebank(const std::string& verb, const std::string& particle) {
  return "\xEF\xBB\xBF# text = don't\r\n1-2\tdon't\t_\t_\t_\t_\t_\t_\t_\t_\r\n1\tdo\tdo\t" + verb +
         "\tVB\t_\t0\troot\t_\tGloss=cafe\xCC\x81 \r\n1.1\tgo\t_\tX\t_\t_\t_\t_\t_\t_\r\n2\tn't\tnot\t" + particle +
         "\tRB\t_\t1\tadvmod\t_\t_";
}

TEST_F(Tag, ConlluKeepsEveryOtherByte) {
  add_splits(treebank("AUX", "PART"), ".conllu");
  ASSERT_TRUE(train_tagger({}, "tagger_conllu").is(0, {"1 sentence, 2 tokens"}));
  EXPECT_EQ(tag(treebank("_", "NOUN")).output, treebank("AUX", "PART"));
  const std::string confident = tag(treebank("_", "_"), {"--confidence"}).output;
  EXPECT_THAT(confident, MatchesRegex(".*[|]Confidence=(0.9..|1.000) \r\n.*\tConfidence=(0.9..|1.000)"));
  EXPECT_EQ(tag(confident, {"--confidence"}).output, confident);
}

TEST_F(Tag, ColumnsGainOneAndTextBecomesPairs) {
  add_splits(entities);
  ASSERT_TRUE(train_tagger().is(0));
  EXPECT_EQ(tag("-DOCSTART- O\r\n\r\n#  # \r\nsees VBZ\r\nAnn NNP\r\n\r\n\r\n# #\r\nsees VBZ").output,
            "-DOCSTART- O\r\n\r\n#  # B-NP \r\nsees VBZ O\r\nAnn NNP B-PER\r\n\r\n\r\n# # B-NP\r\nsees VBZ O");
  EXPECT_EQ(tag("#\nsees\nAnn\n").output, "#\tB-NP\nsees\tO\nAnn\tB-PER\n");
  EXPECT_EQ(tag("Ann Lee sees Rome\n\n#sees Ann\n").output,
            "Ann/B-PER Lee/I-PER sees/O Rome/B-LOC\n\n#/B-NP sees/O Ann/B-PER\n");
  EXPECT_TRUE(contains(tag(treebank("_", "_")).output, "advmod\t_\tLabel="));
  EXPECT_TRUE(tag("").is(0));
  EXPECT_TRUE(tag("Ann\tNNP\nLee\nsees\tVBZ\n").is(3, {"input:2", "1 column"}));
  EXPECT_TRUE(run({"tag", "tagger", "missing"}).is(2, {"does not exist"}));
}

TEST_F(Tag, DetectsOneSentenceOfColumnsHeadersAndRowNumbers) {
  add_splits(entities);
  ASSERT_TRUE(train_tagger().is(0));
  EXPECT_EQ(tag("Ann NNP\nLee NNP\nsees VBZ\nRome NNP\n").output,
            "Ann NNP B-PER\nLee NNP I-PER\nsees VBZ O\nRome NNP B-LOC\n");
  EXPECT_EQ(tag("pos\tword\nx\tAnn\nx\tLee\nx\tsees\nx\tRome\n").output,
            "pos\tword\tprediction\nx\tAnn\tB-PER\nx\tLee\tI-PER\nx\tsees\tO\nx\tRome\tB-LOC\n");
  EXPECT_EQ(tag("1 Ann\n2 Lee\n3 sees\n4 Rome\n").output, "1 Ann B-PER\n2 Lee I-PER\n3 sees O\n4 Rome B-LOC\n");
  EXPECT_EQ(tag("Ann,NNP\nLee,NNP\nsees,VBZ\nRome,NNP\n").output,
            "Ann,NNP,B-PER\nLee,NNP,I-PER\nsees,VBZ,O\nRome,NNP,B-LOC\n");
  EXPECT_EQ(tag("word;pos\n\"Ann\";x\nLee;x\nsees;x\nRome;x\n;\n").output,
            "word;pos;prediction\n\"Ann\";x;B-PER\nLee;x;I-PER\nsees;x;O\nRome;x;B-LOC\n;\n");
  EXPECT_TRUE(tag("Well, Ann sees Rome\nYes, Lee waits\n").is(0, {"as text"}));
  EXPECT_TRUE(tag("ANN SEES\nROME WAITS\n").is(0, {"as text"}));
}

TEST_F(Tag, WritesTheTrainedColumnOfConlluPlus) {
  add_splits(treebank("AUX", "PART"), ".conllu");
  ASSERT_TRUE(train_tagger({}, "tagger_conllu").is(0));
  const std::string header = "# global.columns = ID UPOS FORM\n";
  EXPECT_EQ(tag(header + "1\t_\tdo\n2\t_\tn't\n").output, header + "1\tAUX\tdo\n2\tPART\tn't\n");
  EXPECT_TRUE(tag(header + "1\t_\tdo\n", {"--confidence"}).is(2, {"no MISC column"}));
  EXPECT_EQ(tag("don't", {"--format", "text"}).output, "do/AUX n't/PART");
}

TEST_F(Tag, TagsInputOfSeveralWindowsWithOrWithoutBlankLines) {
  const std::string sentence = "Ann B-PER\nLee I-PER\nsees O\nNew B-LOC\nYork I-LOC\nCity I-LOC\nand O\n";
  add_splits(sentence + sentence + sentence + "\n" + sentence);
  ASSERT_TRUE(train_tagger().is(0));
  std::string input;
  for (const std::string separator : {"", "\n"}) {
    std::string expected;
    input.clear();
    for (int count = 0; count < 12'000; ++count) {
      input += "Ann\nLee\nsees\nNew\nYork\nCity\nand\n" + separator;
      expected += sentence + separator;
    }
    std::ranges::replace(expected, ' ', '\t');
    EXPECT_TRUE(tag(input).output == expected);
  }
  const Outcome outcome = tag(input + "two words\n");
  EXPECT_TRUE(outcome.is(3, {"input:96001", "2 columns"}));
  EXPECT_EQ(outcome.output.size(), 0);
  fs::resize_file(at("input"), Index{1} << 31);
  EXPECT_TRUE(run({"tag", "tagger", "input"}).is(3, {"larger than 1 GiB"}));
}

TEST_F(Tag, TextIsNeverTakenForColumns) {
  add_splits(entities);
  ASSERT_TRUE(train_tagger().is(0));
  EXPECT_TRUE(tag("Hello.\nThanks!\nBye.\n").is(0, {"as text"}));
  for (const char* text :
       {"Ann sees\nLee sees\n\nRome waits\nAnn goes\n", "1\tAnn Lee sees Rome\n2\tLee sees Ann in Rome\n"}) {
    EXPECT_TRUE(tag(text).is(2, {"could hold sentences or 2 columns", "--format"}));
    EXPECT_TRUE(contains(tag(text, {"--format", "text"}).output, "Lee/"));
  }
}

TEST_F(Tag, WritesTheCorpussSchemeButIob2ForIob1) {
  for (const auto& [lines, tagged] : {std::pair("a I-X\nb I-X\nc O\nd I-X\ne B-X\n", "a/B-X b/I-X c/O d/B-X e/B-X"),
                                      std::pair("a B-X\nb E-X\nc O\nd S-X\ne S-X\n", "a/B-X b/E-X c/O d/S-X e/S-X")}) {
    fs::remove_all(at("tagger"));
    add_splits(lines);
    ASSERT_TRUE(train_tagger().is(0));
    EXPECT_EQ(tag("a b c d e").output, tagged);
  }
}

TEST_F(Tag, FurtherColumnsAreReadOnlyIfListed) {
  add_splits("a NN B-NP\n\na VB B-VP\n");
  ASSERT_TRUE(train_tagger({}, "tagger_columns", "plain").is(0));
  EXPECT_EQ(json_of({"evaluate", "plain"})["metrics"]["accuracy"], 0.5);
  ASSERT_TRUE(train_tagger({"data.feature_columns=[2]"}).is(0, {"features from column 2"}));
  EXPECT_EQ(tag("a VB\n\na NN\n").output, "a VB B-VP\n\na NN B-NP\n");
  EXPECT_TRUE(tag("a\n").is(3, {"data.feature_columns has 2"}));
  EXPECT_TRUE(tag("a", {"--format", "text"}).is(2, {"needs the format columns"}));
  EXPECT_TRUE(
      run({"synthesize", "plain", "--text", "a", "--out", "a.wav", "--prosody", "tagger"}).is(2, {"tagger_baker"}));
}

TEST_F(Tag, PredictedBreaksReachTheVoice) {
  const std::string words[] = {"你好", "世界", "我们"};
  std::string transcript;
  for (int row = 0; row < 27; ++row)
    transcript += std::to_string(row) + "\t" + words[row % 3] + "#1" + words[row / 3 % 3] + "#3，" + words[row / 9] +
                  "#4。\r\n\tni3\r\n";
  write_bytes(at("words/ProsodyLabeling/000001-010000.txt"), transcript);
  ASSERT_TRUE(train_tagger({}, "tagger_baker").is(0));
  EXPECT_EQ(json_of({"evaluate", "tagger"})["metrics"]["f1"], 1);
  EXPECT_EQ(tag("7\t世界你好，我们。\r\n\tni3\r\n你好#2世界，你好。").output,
            "7\t世界#1你好#3，我们#4。\r\n\tni3\r\n你好#2世界#3，你好#4。");
  EXPECT_TRUE(tag("你好\n你#好").is(3, {"input:2", "not a prosody mark"}));

  ASSERT_TRUE(train_voice(add_baker_corpus()).is(0));
  const std::vector<float> predicted = mel_of("你好你好，你好。", {"--prosody", "tagger"});
  EXPECT_EQ(predicted, mel_of("你好#1你好#3，你好#4。"));
  EXPECT_NE(predicted, mel_of("你好你好，你好。"));
  fs::remove_all(at("run"));
  ASSERT_TRUE(train_voice().is(0));
  EXPECT_TRUE(say("fox", {"--prosody", "tagger"}).is(2, {"--prosody is for Mandarin"}));
}

}  // namespace
}  // namespace sonant::test
