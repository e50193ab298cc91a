#include <set>
#include <sstream>

#include "cli/sample_corpora.h"

namespace sonant::test {
namespace {

std::string replaced(std::string text, const std::string& old_part, const std::string& new_part) {
  for (std::size_t at = 0; (at = text.find(old_part, at)) != std::string::npos; at += new_part.size())
    text.replace(at, old_part.size(), new_part);
  return text;
}

std::string as_windows_saves(const std::string& text) { return "\uFEFF\r\n" + replaced(text, "\n", " \r\n") + "\r\n"; }

// Opened with tabs as the delimiter and saved again: a cell with a quote or a comma is quoted.
std::string as_a_spreadsheet_saves(const std::string& text) {
  std::string saved;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line); saved += "\r\n") {
    std::istringstream cells(line);
    for (std::string cell; std::getline(cells, cell, '\t'); saved += '\t')
      saved += cell.find_first_of("\",") == std::string::npos ? cell : '"' + replaced(cell, "\"", "\"\"") + '"';
  }
  return saved;
}

std::string header_of(const std::string& corpus, const fs::path& file) {
  const std::map<std::string, std::string> by_name{
      {"metadata.csv", "ID|Text|Normalized text"},
      {"wav.scp", "recording_id path"},
      {"segments", "utt_id recording_id start end"},
      {"utt2spk", "utt_id speaker"},
      {"text", "utt_id text"},
      {"lexicon.txt", "Word\tPronunciation"},
      {"000001-010000.txt", "id\ttext"},
      {"vectors.txt", "8 2"},
      {"train.conllu", "ID\tFORM\tLEMMA\tUPOS\tXPOS\tFEATS\tHEAD\tDEPREL\tDEPS\tMISC"}};
  if (corpus.ends_with("lexicon") && file == "metadata.csv") return "sep=|\nid|text";
  if (by_name.contains(file.filename())) return by_name.at(file.filename());
  return corpus.starts_with("tagger") ? "Token\tPOS\tLabel" : "path|text|speaker";
}

std::vector<SampleCorpus> corpora_with_lists() {
  std::vector<SampleCorpus> corpora = sample_corpora();
  std::erase_if(corpora, [](const SampleCorpus& corpus) { return corpus.texts.empty(); });
  return corpora;
}

SUITE_ON_CORPORA(SavedFiles, corpora_with_lists());

TEST_P(SavedFiles, TrainTheSameModel) {
  ASSERT_TRUE(learn().is(0));
  const Tensors expected = weights();
  const auto expect_the_same = [&](const char* how, const auto& save) {
    for (const auto& [name, text] : GetParam().texts) write_bytes(at("sample") / name, save(name, text));
    ASSERT_TRUE(learn().is(0)) << how;
    EXPECT_TRUE(weights() == expected) << how;
  };
  write_bytes(at("sample.yaml"), as_windows_saves(text_of("sample.yaml")));
  expect_the_same("from Windows", [](const std::string&, const std::string& text) {
    return as_windows_saves(replaced(text, "é", "e\u0301"));
  });
  expect_the_same("from a spreadsheet, with a header", [](const std::string& name, const std::string& text) {
    return as_a_spreadsheet_saves(header_of(GetParam().name, name) + "\n" + text);
  });
}

TEST_P(SavedFiles, ThatCannotBeReadHaveTheCauseNamed) {
  for (const auto& [name, text] : GetParam().texts) {
    const fs::path file = at("sample") / name;
    write_bytes(file, "\nGr\xFC\xDF\n" + text);
    EXPECT_TRUE(check().is(3, {name + ":2", "save it as UTF-8"}));
    write_bytes(file, text + std::string(100'001, 'a'));
    EXPECT_TRUE(check().is(3, {name, "longer than 100,000 bytes"}));
    write_bytes(file, text);
  }
}

TEST_P(SavedFiles, WithSemicolonsTrainTheSameModelOrHaveTheCauseNamed) {
  const std::set<std::string> readable_files{"tacotron2_lexicon/lexicon.txt", "tagger_columns/train.txt",
                                             "tagger_columns/test.txt", "tagger_conllu/train.conllu"};
  for (const auto& [name, text] : GetParam().texts) {
    const fs::path file = at("sample") / name;
    // A list with three regular columns between semicolons is valid, so an unquoted text with more makes it ambiguous.
    const std::string irregular_row = name == "metadata.csv" ? "u0|A fox and a hen.\n" : "";
    const std::string with_semicolons =
        replaced(replaced(replaced(text + irregular_row, "|", ";"), "\t", ";"), " ", ";");
    if (readable_files.contains(GetParam().name + "/" + name)) {
      ASSERT_TRUE(learn().is(0));
      const Tensors expected = weights();
      write_bytes(file, with_semicolons);
      ASSERT_TRUE(learn().is(0)) << name;
      EXPECT_TRUE(weights() == expected) << name;
    } else {
      write_bytes(file, with_semicolons);
      EXPECT_TRUE(check().is(3, {name, name == "vectors.txt" ? "between spaces" : "semicolons"}));
    }
    write_bytes(file, text);
  }
}

SUITE_ON_CORPORA(OddPaths, sample_corpora());

TEST_P(OddPaths, MayHoldSpacesAndAnyLetters) {
  fs::create_directory(at("my données 语料"));
  for (const char* name : {"sample", "sample.yaml"}) fs::rename(at(name), at("my données 语料") / name);
  ASSERT_TRUE(run({"train", "my données 语料/sample.yaml", "--out", "día #1"}).is(0));
  EXPECT_TRUE(run({"evaluate", "día #1"}).is(0));
}

}  // namespace
}  // namespace sonant::test
