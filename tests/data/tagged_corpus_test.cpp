#include "data/tagged_corpus.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <ranges>

#include "data/word_vectors.h"
#include "support/files.h"

namespace sonant::test {
namespace {

using testing::HasSubstr;

class TaggedCorpusReader : public testing::Test {
 protected:
  // Returns the training sentences as word/label pairs with a bar after each sentence, or else the errors.
  std::string read_training_split() {
    write_bytes(directory / "held.txt", "");
    findings = {};
    settings.valid = "held.txt";
    const TaggedCorpus corpus = read_tagged_corpus(directory.path(), settings, {}, findings);
    std::string text;
    for (const Finding& error : findings.errors()) {
      if (error.file != "held.txt") text += fmt::format("{}: {}; {}\n", error.problem, error.found, error.fix);
    }
    if (!text.empty()) return text;
    for (const TaggedSentence& sentence : corpus.train.sentences) {
      for (const auto& [word, label] : std::views::zip(sentence.words, sentence.labels))
        text += word + "/" + label + " ";
      text += "|";
    }
    return text;
  }

  std::string read_text(const std::string& text) {
    write_bytes(directory / "train.txt", text);
    return read_training_split();
  }

  TemporaryFolder directory;
  TaggedCorpusSettings settings;
  Findings findings;
};

TEST_F(TaggedCorpusReader, ReadsCommaAndSemicolonSeparatedColumns) {
  for (const char* text :
       {"word,label\nIda,B-PER\n\",\",O\n;,O\nran,O\n,\n\"\"\"\",O\n\"1,200\",O\nNew York,B-LOC\nwon,O\n",
        "Ida;B-PER\r\n,;O\r\n\";\";O\r\nran;O\r\n;\r\n\"\"\"\";O\r\n1,200;O\r\nNew York;B-LOC\r\nwon;O\r\n"})
    EXPECT_EQ(read_text(text), "Ida/B-PER ,/O ;/O ran/O |\"/O 1,200/O New York/B-LOC won/O |") << text;
  EXPECT_THAT(read_text("Ida,B-PER\nwon,O\n1,200,O\n"), HasSubstr("another number of columns"));
}

TEST_F(TaggedCorpusReader, SkipsATitleDirectlyAboveTheHeader) {
  EXPECT_EQ(read_text("Batch two\t\nword\tlabel\nIda\tB-PER\nran\tO\n"), "Ida/B-PER ran/O |");
}

TEST_F(TaggedCorpusReader, EndsASentenceWhereItsIdChanges) {
  EXPECT_EQ(read_text("sentence_id,words,labels\n0,Ida,B-PER\n0,ran,O\n0,off,O\n1,Go,O\n2,Bo,B-PER\n2,won,O\n2,it,O\n"),
            "Ida/B-PER ran/O off/O |Go/O |Bo/B-PER won/O it/O |");
  EXPECT_EQ(read_text(",sentence,word,tag\n0,7,Ida,B-PER\n1,7,ran,O\n2,7,off,O\n3,8,Bo,B-PER\n4,8,won,O\n"),
            "Ida/B-PER ran/O off/O |Bo/B-PER won/O |");
}

TEST_F(TaggedCorpusReader, DetectsTheWordAndLabelColumns) {
  for (const char* text : {"1\tIda\tB-PER\t-\tkim\n2\tran\tO\t-\t-\n3\toff\tO\t-\t-\n",
                           "#\thttp://example.org\n0 Ida B-PER\n1 ran O\n2 off O\n",
                           "#begin document\ndoc/7 0 Ida B-PER\ndoc/7 1 ran O\ndoc/7 2 off O\n",
                           "Exported corpus\n\nword\tlabel\nIda\tB-PER\nran\tO\noff\tO\n", "B-PER Ida\nO ran\nO off\n",
                           "ner_tags\tscore\tTokens\nB-PER\t9\tIda\nO\t3\tran\nO\t5\toff\n",
                           "# id 5f3\tdomain=x\nIda _ _ B-PER\nran _ _ O\noff _ _ O\n",
                           "# global.columns = ID FORM NER\n1-2\tIdaran\t_\n1\tIda\tB-PER\n2\tran\tO\n3\toff\tO\n",
                           "Ida\tB-PER\r\r\nran\tO\r\r\noff\tO\r\r\n"})
    EXPECT_EQ(read_text(text), "Ida/B-PER ran/O off/O |") << text;
  EXPECT_EQ(read_text("tag word\nN Ida\nV ran\n"), "Ida/N ran/V |");
}

TEST_F(TaggedCorpusReader, NamesAmbiguousColumnsAndRowNumbers) {
  EXPECT_THAT(read_text("Ida B-PER kim\nran O lou\n"),
              HasSubstr("several columns could be the labels: columns 2 and 3"));
  const std::string nested = "1 Bonn B-ORG B-LOC\n2 FC I-ORG O\n3 won O O\n";
  EXPECT_THAT(read_text(nested), HasSubstr("several columns could be the labels: columns 3 and 4"));
  settings.columns.label = 3;
  EXPECT_EQ(read_text(nested), "Bonn/B-ORG FC/I-ORG won/O |");
  settings.columns.word = 1;
  EXPECT_THAT(read_text(nested), HasSubstr("the word column contains row numbers"));
}

TEST_F(TaggedCorpusReader, UsesTheFirstAndLastColumnsWithoutDetection) {
  settings.columns.detects_layout = false;
  EXPECT_EQ(read_text("1 Ida B-PER -\n2 ran O -\n3 off O -\n"), "1/- 2/- 3/- |");
  EXPECT_EQ(read_text("tag word\nN Ida\nV ran\n"), "N/Ida V/ran |");
}

TEST_F(TaggedCorpusReader, ReadsSpaceTokensAndSkipsComments) {
  EXPECT_EQ(read_text("## s_1\t<a #:X>\na\tB-X\n \tI-X\n#\tI-X\nb\tO\n"), "a/B-X  /I-X #/I-X b/O |");
  EXPECT_EQ(read_text("# text = a #\na B-X\n  I-X\n# I-X\nb O\n"), "a/B-X  /I-X #/I-X b/O |");
}

TEST_F(TaggedCorpusReader, SelectsConlluPlusColumnsByTheirStandardNumbers) {
  settings.format = TaggedFormat::conllu;
  const std::string text = "# global.columns = ID UPOS NER FORM\n1\tPROPN\tB-PER\tIda\n2\tVERB\tO\tran\n";
  EXPECT_EQ(read_text(text), "Ida/PROPN ran/VERB |");
  settings.columns.label = 11;
  EXPECT_EQ(read_text(text), "Ida/B-PER ran/O |");
  settings.columns.label = 3;
  EXPECT_THAT(read_text(text), HasSubstr("no column 3 (LEMMA); choose data.label_column and data.feature_columns among "
                                         "1 (ID), 4 (UPOS), 11 (NER), 2 (FORM)"));
}

TEST_F(TaggedCorpusReader, ReadsThePartsOfATrainingSplitInOrderButNotAlternatives) {
  std::string expected;
  for (int part = 1; part <= 10; ++part) {
    write_bytes(directory / fmt::format("train_part{}.txt", part), fmt::format("w{} X\n", part));
    expected += fmt::format("w{}/X |", part);
  }
  EXPECT_EQ(read_training_split(), expected);
  write_bytes(directory / "train_part10.txt", "a X\nb X\n\nc\n");
  read_training_split();
  EXPECT_THAT(findings.to_text(), HasSubstr("train_part10.txt:4"));
  write_bytes(directory / "train_500.txt", "w X\n");
  EXPECT_THAT(read_training_split(), HasSubstr("several files could be one split"));
}

TEST_F(TaggedCorpusReader, WarnsOfAnUnreadSplitAndOfSharedSentences) {
  write_bytes(directory / "train.txt", "a X\nb Y\n\nc X\n");
  write_bytes(directory / "dev.txt", "d X\n\na Y\nb Y\n");
  read_tagged_corpus(directory.path(), settings, {}, findings);
  EXPECT_THAT(findings.to_text(), HasSubstr("dev.txt:3: sentences of this split are also in the training split\n"
                                            "  found     1 of 2 sentences"));
  findings = {};
  settings.train = "train.txt";
  read_tagged_corpus(directory.path(), settings, {.valid_share = 0.5}, findings);
  EXPECT_THAT(findings.to_text(), HasSubstr("data.valid=dev.txt"));
}

TEST(WordVectorReader, CountsTheVectorsAfterTheLimitAndThoseThatAreMissing) {
  const TemporaryFolder directory;
  const fs::path path = write_bytes(directory / "vectors.txt", "5 2\na 1 2\n\nb +3 4\nc 5 6\nd 7 8\n\n");
  Findings findings;
  EXPECT_EQ(read_word_vectors(path, 2, findings).values, (std::vector<float>{1, 2, 3, 4}));
  EXPECT_THAT(findings.to_text(), HasSubstr("2 after the first 2"));
  findings = {};
  EXPECT_EQ(read_word_vectors(path, 9, findings).words.size(), 4);
  EXPECT_THAT(findings.to_text(), HasSubstr("fewer vectors than its header declares"));
}

}  // namespace
}  // namespace sonant::test
