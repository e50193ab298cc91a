#include "data/transcript_encoding.h"

#include "corpus_folder.h"
#include "io/text_file.h"

namespace sonant {
namespace {

using test::CorpusFolder;
using test::Strings;

const Strings recordings{"wavs/a.wav", "wavs/b.wav", "wavs/c.wav", "wavs/d.wav"};

TextFrontend encode(CorpusFolder& folder, const TextSettings& settings) {
  TextFrontend frontend(settings);
  encode_transcripts(folder.corpus, frontend, folder.findings);
  return frontend;
}

TEST(TranscriptEncoding, BuildsTheTableFromEverySplit) {
  CorpusFolder folder(recordings);
  folder.write("valid.csv", "d|Maß\n");
  folder.read_metadata("a|Süß\nb|Um 12\nc|…\n", {.valid = "valid.csv"});
  const TextFrontend frontend = encode(folder, {.language = Language::none});
  EXPECT_EQ(frontend.symbols(), (Strings{"pad", "eos", "a", "m", "s", "ß", "ü"}));
  ASSERT_EQ(folder.corpus.train.size(), 1U);
  EXPECT_EQ(folder.corpus.train[0].tokens, (std::vector<Id>{4, 6, 5, 1}));
  EXPECT_EQ(folder.corpus.valid.at(0).tokens, frontend.encode("Maß"));
  EXPECT_EQ(folder.errors(), (Strings{"metadata.csv:2 b: the text has digits that no rule reads out",
                                      "metadata.csv:3 c: the text has nothing to speak"}));
}

Strings list_warnings(const CorpusFolder& folder) {
  Strings warnings;
  for (const Finding& warning : folder.findings.warnings())
    warnings.push_back(warning.problem + ": " + warning.found + "; " + warning.fix);
  return warnings;
}

TEST(TranscriptEncoding, KeepsEnglishWordsOutOfAnotherLanguage) {
  const char* const rows = "a|Мы ждём 3 часа.\nb|Это был дом.\nc|Вы здесь?\n";
  CorpusFolder folder(recordings);
  folder.read_metadata(rows);
  EXPECT_FALSE(encode(folder, {}).table().find("t"));
  EXPECT_EQ(folder.errors(), (Strings{"metadata.csv:1 a: the text has digits that no rule reads out"}));
  EXPECT_CONTAINS(list_warnings(folder).at(0), "the letters fit ru");

  CorpusFolder ascii(recordings);
  ascii.read_metadata("a|Das Haus ist alt.\nb|Wir warten 3 Tage.\nc|Ich bin nicht hier.\n");
  encode(ascii, {});
  EXPECT_EQ(ascii.errors(), (Strings{"metadata.csv:2 b: the text has digits that no rule reads out"}));

  CorpusFolder declared(recordings);
  declared.read_metadata(rows);
  const TextFrontend frontend = encode(declared, {.language = {"ru"}});
  EXPECT_EQ(declared.findings.to_text(), "");
  EXPECT_EQ(declared.corpus.train.at(0).tokens, frontend.encode("мы ждём три часа."));
}

TEST(TranscriptEncoding, DetectsAndStoresTheCorpusLetterCase) {
  for (const auto& [rows, written, expected] :
       {std::tuple{"a|Irmak sığ.\nb|İki kız.\nc|Işık yandı.\n", "IŞIK İKİ", "ışık iki"},
        {"a|baTal batal\nb|naSr nasr\nc|baHr bahr\n", "baTal", "baTal"},
        {"a|I saw the Kılıç.\nb|It is an iPhone.\nc|I am.\n", "I iPhone", "i iphone"}}) {
    CorpusFolder folder(recordings);
    folder.read_metadata(rows);
    EXPECT_EQ(TextFrontend::restore(encode(folder, {}).tables()).read(written).text, expected);
  }
}

TEST(TranscriptEncoding, ReportsNonSpeechTagsButNotEditorialBrackets) {
  CorpusFolder folder(recordings);
  folder.read_metadata("a|So [clears throat], no <unk>.\nb|He [came] in [Rome].\nc|We came [fil] home.\n");
  const TextFrontend frontend = encode(folder, {});
  EXPECT_EQ(folder.corpus.train.at(0).tokens, frontend.encode("so, no."));
  const Strings warnings = list_warnings(folder);
  ASSERT_EQ(warnings.size(), 2);
  EXPECT_CONTAINS(warnings[0], "taken out of the text: [clears throat] <unk>;");
  EXPECT_CONTAINS(warnings[1], "read as speech: [fil];");
}

TEST(TranscriptEncoding, ReportsLowLexiconCoverage) {
  CorpusFolder folder(recordings);
  folder.write("words.dict", "red R EH1 D\n");
  folder.read_metadata("a|A red fox.\nb|Red hens.\n");
  encode(folder, {.lexicon = folder.root / "words.dict"});
  EXPECT_CONTAINS(list_warnings(folder).at(0), "it covers 2 of 5 words");
}

TEST(TranscriptEncoding, CountsASymbolOutsideAFixedTable) {
  CorpusFolder folder(recordings);
  folder.read_metadata("a|\"Fine\"\nb|Ω and Ω\nc|Ω\n");
  const TextFrontend frontend = encode(folder, {.symbols = SymbolSet::nvidia});
  ASSERT_EQ(folder.errors(), (Strings{"metadata.csv:2 b: a symbol is not in the model's table"}));
  EXPECT_CONTAINS(folder.findings.errors()[0].found, "(U+03C9), 3 times");
  ASSERT_EQ(folder.corpus.train.size(), 1U);
  EXPECT_EQ(folder.corpus.train[0].tokens, frontend.encode("fine"));
}

TEST(TranscriptEncoding, LeavesOutBakersLatinRowsAndLearnsPinyin) {
  CorpusFolder folder(recordings);
  folder.write("all.txt", "a\t这儿#1好#4。\n\tzher4 hao3\nb\tＢ型#4。\n\tP IY1 xing2\nc\t你好#4\n\tni3\n");
  const CorpusSettings settings{.format = CorpusFormat::baker, .train = "all.txt"};
  folder.read(settings);
  const TextFrontend frontend = encode(folder, {.language = Language::zh});
  EXPECT_EQ(folder.errors(), (Strings{"all.txt:5 c: the syllables do not match the characters"}));
  ASSERT_EQ(folder.findings.warnings().size(), 1U);
  EXPECT_EQ(folder.findings.warnings()[0].id, "b");
  ASSERT_EQ(folder.corpus.train.size(), 1U);
  EXPECT_EQ(folder.corpus.train[0].tokens, frontend.encode("这儿#1好"));

  folder.read(settings);
  encode(folder, {.language = Language::en});
  EXPECT_CONTAINS(folder.fatal_text(), "set text.language=zh");
}

TEST(TranscriptEncoding, MandarinWithoutPinyinMustBeInBraces) {
  CorpusFolder folder(recordings);
  folder.read_metadata("a|{ni2 hao3}。\nb|你好。\n");
  encode(folder, {.language = Language::zh});
  EXPECT_EQ(folder.errors(), (Strings{"metadata.csv:2 b: Mandarin characters have no pinyin"}));
  EXPECT_EQ(folder.corpus.train.size(), 1U);
}

TEST(TranscriptEncoding, ReadsEveryRowOfLjSpeech) {
  SKIP_WITHOUT_TEST_DATA();
  CorpusFolder folder({"wavs/empty.wav"});
  const fs::path source = test::unpack_corpus("lexicon", folder.folder.path());
  fs::copy_file(source / "ljspeech_metadata.csv", folder.root / "metadata.csv");
  for (const TextLine& line : read_lines(folder.root / "metadata.csv"))
    fs::create_hard_link(folder.root / "wavs/empty.wav", folder.root / "wavs" / (line.text.substr(0, 10) + ".wav"));

  for (const auto& [column, settings] :
       {std::pair{0, TextSettings{}}, {2, {.symbols = SymbolSet::nvidia}}, {2, {.lexicon = source / "cmudict.dict"}}}) {
    folder.read({.text_column = column});
    const TextFrontend frontend = encode(folder, settings);
    EXPECT_EQ(folder.findings.to_text(), "");
    ASSERT_EQ(folder.corpus.train.size(), 13'100U);
    EXPECT_EQ(folder.corpus.train[1].tokens, frontend.encode("in being comparatively modern."));
  }
}

}  // namespace
}  // namespace sonant
